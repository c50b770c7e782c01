//! Finds the functions that the pipeline calls, and reads their signatures.

use shale_hlsl::{Direction, Role, Stage};
use shale_translate_cfamily::{Outcome, Symbol, word as shared_word};

use crate::check::lookup::{Wanted, suggest};
use crate::check::names::{Candidate, Entity};
use crate::check::{Checker, ScopeId};
use crate::options::stage_name;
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

impl<'a> Checker<'a, '_> {
    pub fn entry_points(&mut self) -> Outcome<()> {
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

    fn add_entry_point(&mut self, id: FunctionId, stage: Stage) -> Outcome<()> {
        let Function {
            syntax,
            scope,
            result,
            ..
        } = self.program[id];
        self.require_attributes(&syntax.head, stage)?;
        if stage.is_ray_tracing() && result != Ty::Void {
            let message = format!("a {} shader must return 'void'", stage_name(stage));
            return self.fail(syntax.head.point(), message);
        }
        let attributes = self.in_scope(scope, |checker| {
            checker.stage_attributes(&syntax.head, stage)
        })?;
        let patch_constants = match self.find_attribute(syntax.head.attributes, "patchconstantfunc")
        {
            Some(Attribute {
                arguments: [name], ..
            }) if stage == Stage::Hull => Some(self.patch_constant_function(name)?),
            _ => None,
        };
        let signature = self.pipeline_signature(id)?;

        self.program.entry_points.push(EntryPoint {
            stage,
            attributes,
            signature,
            patch_constants,
        });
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
            let builtin = checker.find_attribute(syntax.head.attributes, "builtin");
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
