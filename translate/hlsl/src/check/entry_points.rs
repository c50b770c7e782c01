//! Finds the functions that the pipeline calls, and reads their attributes and signatures.

use shale_hlsl::{Direction, Role, Stage, StageAttributes};
use shale_translate_cfamily::{Outcome, Point, Symbol, word as shared_word};

use super::lookup::{Wanted, suggest};
use super::names::{Candidate, Entity};
use super::{Checker, ScopeId};
use crate::options::STAGES;
use crate::program::{EntryPoint, Function, FunctionId, Signature};
use crate::syntax::{Attribute, Expression};
use crate::ty::Ty;
use crate::word;

const ROLES: [(Symbol, Role); 9] = [
    (word::POINT, Role::Point),
    (shared_word::LINE, Role::Line),
    (word::TRIANGLE, Role::Triangle),
    (word::LINE_ADJACENCY, Role::LineAdjacency),
    (word::TRIANGLE_ADJACENCY, Role::TriangleAdjacency),
    (word::VERTICES, Role::Vertices),
    (word::INDICES, Role::Indices),
    (word::PRIMITIVES, Role::Primitives),
    (word::PAYLOAD, Role::Payload),
];

/// The attributes that an entry point of a stage must have.
const REQUIRED: [(Stage, &[&str]); 6] = [
    (Stage::Compute, &["numthreads"]),
    (Stage::Amplification, &["numthreads"]),
    (Stage::Mesh, &["numthreads", "outputtopology"]),
    (Stage::Geometry, &["maxvertexcount"]),
    (
        Stage::Hull,
        &["patchconstantfunc", "outputtopology", "outputcontrolpoints"],
    ),
    (Stage::Domain, &["domain"]),
];

impl<'a> Checker<'a, '_> {
    pub(super) fn entry_points(&mut self) -> Outcome<()> {
        let Some(stage) = self.options.profile.stage else {
            return self.library();
        };
        let name = self.options.entry_point.as_deref().unwrap_or("main");
        let point = self.unit.sources.start_of_main_file();
        match self.definitions_named(name)[..] {
            [function] => self.add_entry_point(function, stage),
            [last, ..] => self.fail(
                self.program[last].syntax.head.point(),
                format!("the entry point '{name}' is overloaded"),
            ),
            [] => {
                let functions =
                    self.program.functions.iter().filter(|function| {
                        function.definition.is_some() && function.owner.is_none()
                    });
                let message = suggest(
                    format!("the entry point '{name}' is not defined"),
                    name,
                    functions.map(|function| self.text(function.name)),
                );
                self.error(point, message);
                Err(self.unit.note(None, "name the entry point with -E"))
            }
        }
    }

    /// The functions that have a body and are called `name`, which may be qualified; the last first.
    fn definitions_named(&mut self, name: &str) -> Vec<FunctionId> {
        let mut entity = Some(Entity::Namespace(ScopeId::FILE));
        for part in name.split("::") {
            let part = self.unit.symbols.intern(part);
            entity = if let Some(Entity::Namespace(scope)) = entity {
                self.find_in(scope, part, Wanted::Anything)
            } else {
                None
            };
        }
        let Some(Entity::Functions(overloads)) = entity else {
            return Vec::new();
        };
        let defined = |candidate| match candidate {
            Candidate::Function(id) if self.program[id].definition.is_some() => Some(id),
            _ => None,
        };
        overloads.iter().filter_map(defined).collect()
    }

    fn library(&mut self) -> Outcome<()> {
        for id in (0..self.program.functions.len()).map(FunctionId) {
            let Function {
                syntax,
                definition: Some(_),
                ..
            } = self.program[id]
            else {
                continue;
            };
            match self.declared_stage(syntax.head.attributes)? {
                Some((stage, _)) => self.add_entry_point(id, stage)?,
                None if syntax.head.has(word::EXPORT)
                    || self.options.profile.exports_all()
                        && !syntax.head.has(word::STATIC)
                        && self.program[id].owner.is_none()
                        && !self.templates.defers(id) =>
                {
                    self.program.exports.push(id)
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The stage that `[shader("...")]` names.
    fn declared_stage(&mut self, attributes: &[Attribute<'a>]) -> Outcome<Option<(Stage, Point)>> {
        let mut stage = None;
        for attribute in attributes {
            let ("shader", [argument]) = (self.attribute_name(attribute), attribute.arguments)
            else {
                continue;
            };
            let name = self.string_text(argument)?;
            let Some(&(named, ..)) = STAGES.iter().find(|row| row.1 == name) else {
                return self.fail(
                    argument.point,
                    format!("'{name}' is not a stage that Vulkan has"),
                );
            };
            if let Some((_, point)) = stage
                .replace((named, attribute.point))
                .filter(|&(earlier, _)| earlier != named)
            {
                return self.fail(
                    point,
                    "this 'shader' attribute conflicts with the one after it",
                );
            }
        }
        Ok(stage)
    }

    fn add_entry_point(&mut self, id: FunctionId, stage: Stage) -> Outcome<()> {
        let Function { syntax, scope, .. } = self.program[id];
        let written = syntax.head.attributes;
        let stage_name = STAGES
            .iter()
            .find(|row| row.0 == stage)
            .map_or("", |row| row.1);
        if let Some((_, point)) = self
            .declared_stage(written)?
            .filter(|&(declared, _)| declared != stage)
        {
            return self.fail(
                point,
                format!(
                    "this attribute conflicts with the profile, which is for a {stage_name} shader"
                ),
            );
        }
        if stage.is_ray_tracing() && self.program[id].result != Ty::Void {
            return self.fail(
                syntax.head.point(),
                format!("a {stage_name} shader must return 'void'"),
            );
        }
        let mut required = REQUIRED
            .iter()
            .filter(|row| row.0 == stage)
            .flat_map(|row| row.1);
        if let Some(missing) = required.find(|&&name| {
            !written
                .iter()
                .any(|attribute| self.attribute_name(attribute) == name)
        }) {
            return self.fail(
                syntax.head.point(),
                format!("a {stage_name} shader needs the attribute '{missing}'"),
            );
        }
        let (mut attributes, mut patch_constants) = (StageAttributes::default(), None);
        for attribute in written {
            match (self.attribute_name(attribute), attribute.arguments) {
                ("patchconstantfunc", [name]) if stage == Stage::Hull => {
                    patch_constants = Some(self.patch_constant_function(name)?)
                }
                ("wavesize", _) if stage != Stage::Compute || self.options.profile.model < 66 => {
                    return self.fail(
                        attribute.point,
                        "'WaveSize' applies only to a compute shader of model 6.6 or later",
                    );
                }
                ("numthreads", _) if !stage.has_thread_groups() => {}
                _ => self.in_scope(scope, |checker| {
                    checker.stage_attribute(&mut attributes, attribute)
                })?,
            }
        }
        if attributes.numthreads.contains(&0) {
            return self.fail(
                syntax.head.point(),
                "each size of 'numthreads' must be at least 1",
            );
        }
        let signature = self.pipeline_signature(id)?;
        attributes.requirements = signature.result.requirements.clone();
        self.program.entry_points.push(EntryPoint {
            stage,
            attributes,
            signature,
            patch_constants,
        });
        Ok(())
    }

    /// Checks each `WaveSize(size)` or `WaveSize(least, most, preferred)` among `attributes`.
    pub(super) fn check_wave_sizes(&mut self, attributes: &[Attribute<'a>]) -> Outcome<()> {
        let mut earlier = None;
        for attribute in attributes {
            if self.attribute_name(attribute) != "wavesize" {
                continue;
            }
            let sizes: Vec<u32> = attribute
                .arguments
                .iter()
                .map(|size| self.word(size))
                .collect::<Outcome<_>>()?;
            let is_ordered = match sizes[..] {
                [_] => true,
                [least, most] => least <= most,
                [least, most, preferred] => (least..=most).contains(&preferred),
                _ => return self.wrong_arguments(attribute),
            };
            if !is_ordered
                || !sizes
                    .iter()
                    .all(|size| size.is_power_of_two() && (4..=128).contains(size))
            {
                return self.fail(
                    attribute.point,
                    "wave sizes are powers of two from 4 to 128: the least, the \
                     most, and one between them",
                );
            } else if let Some((_, point)) = earlier
                .replace((sizes.clone(), attribute.point))
                .filter(|(known, _)| *known != sizes)
            {
                return self.fail(point, "this 'WaveSize' conflicts with the one after it");
            }
        }
        Ok(())
    }

    fn patch_constant_function(&mut self, argument: Expression<'a>) -> Outcome<Signature> {
        let name = self.string_text(argument)?;
        let Some(&function) = self.definitions_named(name).first() else {
            return self.fail(
                argument.point,
                format!("the patch constant function '{name}' is not defined"),
            );
        };
        let signature = self.pipeline_signature(function)?;
        match signature
            .parameters
            .iter()
            .position(|parameter| parameter.direction == Direction::InOut)
        {
            Some(index) => self.fail(
                self.program[function].syntax.parameters[index].point(),
                "a patch constant function cannot have an 'inout' parameter",
            ),
            None => Ok(signature),
        }
    }

    fn stage_attribute(
        &mut self,
        attributes: &mut StageAttributes,
        attribute: &Attribute<'a>,
    ) -> Outcome<()> {
        match (self.attribute_name(attribute), attribute.arguments) {
            ("numthreads", sizes @ [_, _, _]) => {
                attributes.numthreads = sizes
                    .iter()
                    .map(|size| self.word(size))
                    .collect::<Outcome<_>>()?
            }
            ("domain", [name]) => {
                attributes.domain = self.one_of(name, &["tri", "quad", "isoline"])?
            }
            ("partitioning", [name]) => {
                attributes.partitioning = self.one_of(
                    name,
                    &["integer", "pow2", "fractional_even", "fractional_odd"],
                )?
            }
            ("outputtopology", [name]) => {
                attributes.outputtopology = self.one_of(
                    name,
                    &["point", "line", "triangle", "triangle_cw", "triangle_ccw"],
                )?
            }
            ("outputcontrolpoints", [count]) => {
                attributes.outputcontrolpoints = Some(self.word(count)?)
            }
            ("maxvertexcount", [count]) => attributes.maxvertexcount = Some(self.word(count)?),
            ("instance", [count]) => attributes.instance = Some(self.word(count)?),
            ("spvexecutionmode", [mode]) => attributes.execution_modes.push(self.word(mode)?),
            (
                "numthreads"
                | "domain"
                | "partitioning"
                | "outputtopology"
                | "outputcontrolpoints"
                | "maxvertexcount"
                | "instance"
                | "patchconstantfunc",
                arguments,
            ) if arguments.len() != 1 || self.attribute_name(attribute) == "numthreads" => {
                return self.wrong_arguments(attribute);
            }
            (flag, []) => attributes.flags.push(self.ir.name(flag)),
            _ => {}
        }
        Ok(())
    }

    fn one_of(
        &mut self,
        argument: Expression<'a>,
        choices: &[&str],
    ) -> Outcome<Option<shale_ir::Name>> {
        let text = self.string_text(argument)?;
        match choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text))
        {
            Some(choice) => Ok(Some(self.ir.name(choice))),
            None => self.fail(
                argument.point,
                format!("'{text}' is not one of: {}", choices.join(", ")),
            ),
        }
    }

    fn pipeline_signature(&mut self, function: FunctionId) -> Outcome<Signature> {
        self.program[function].is_entry = true;
        let Function {
            syntax,
            scope,
            parameters: checked,
            ..
        } = self.program[function];
        self.in_scope(scope, |checker| {
            let mut parameters = Vec::new();
            for (declared, parameter) in syntax.parameters.iter().zip(checked) {
                let qualified = checker.declared_type(declared)?;
                parameters.push(shale_hlsl::Parameter {
                    name: checker.ir.name(&checker.unit.symbols[declared.name()]),
                    direction: parameter.direction,
                    role: ROLES
                        .iter()
                        .find(|row| declared.has(row.0))
                        .map(|row| row.1),
                    annotations: checker.annotate(declared, qualified)?.annotations,
                    location: checker.unit.location(checker.ir, declared.point()),
                });
            }
            let result = checker.declared_type(&syntax.head)?;
            let builtin = syntax
                .head
                .attributes
                .iter()
                .find(|it| checker.attribute_name(it) == "builtin");
            let builtin_location = builtin.map(|it| checker.unit.location(checker.ir, it.point));
            Ok(Signature {
                function,
                parameters,
                builtin_location,
                result: checker.annotate(&syntax.head, result)?.annotations,
            })
        })
    }
}
