//! The attributes in single brackets that configure a stage, such as `[numthreads(8, 8, 1)]`.

use crate::builtin::Foreign;
use crate::check::Checker;
use crate::options::{STAGES, stage_name};
use crate::syntax::Declared;
use crate::syntax::{Attribute, Expression};
use shale_hlsl::{Stage, StageAttributes};
use shale_translate_cfamily::{Outcome, Point};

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

/// The attributes that mean nothing without their arguments.
const WITH_ARGUMENTS: [&str; 8] = [
    "numthreads",
    "domain",
    "partitioning",
    "outputtopology",
    "outputcontrolpoints",
    "maxvertexcount",
    "instance",
    "patchconstantfunc",
];

const DOMAINS: &[&str] = &["tri", "quad", "isoline"];
const PARTITIONINGS: &[&str] = &["integer", "pow2", "fractional_even", "fractional_odd"];
const TOPOLOGIES: &[&str] = &["point", "line", "triangle", "triangle_cw", "triangle_ccw"];

impl<'a> Checker<'a, '_> {
    /// The stage that `[shader("...")]` names.
    pub fn declared_stage(
        &mut self,
        attributes: &[Attribute<'a>],
    ) -> Outcome<Option<(Stage, Point)>> {
        let mut stage = None;
        for attribute in attributes {
            let ("shader", [argument]) = (self.attribute_name(attribute), attribute.arguments)
            else {
                continue;
            };
            let name = self.string_text(argument)?;
            if name == "node" {
                self.foreign(Foreign::WorkGraphs, argument.point);
                continue;
            }
            let Some(&(named, ..)) = STAGES.iter().find(|row| row.1 == name) else {
                return self.fail(argument.point, format!("'{name}' is not a stage"));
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

    /// Checks each `WaveSize(size)` or `WaveSize(least, most, preferred)` among `attributes`.
    pub fn check_wave_sizes(&mut self, attributes: &[Attribute<'a>]) -> Outcome<()> {
        let mut earlier = None;
        for attribute in attributes {
            if self.attribute_name(attribute) != "wavesize" {
                continue;
            }
            let sizes = self.words(attribute.arguments)?;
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

    /// Requires that the function with this `head` says all that `stage` needs, and names no other.
    pub fn require_attributes(&mut self, head: &Declared<'a>, stage: Stage) -> Outcome<()> {
        let name = stage_name(stage);
        if let Some((declared, point)) = self.declared_stage(head.attributes)?
            && declared != stage
        {
            let message =
                format!("this attribute conflicts with the profile, which is for a {name} shader");
            return self.fail(point, message);
        }
        let mut required = REQUIRED
            .iter()
            .filter(|row| row.0 == stage)
            .flat_map(|row| row.1);
        match required.find(|name| self.find_attribute(head.attributes, name).is_none()) {
            Some(missing) => self.fail(
                head.point(),
                format!("a {name} shader needs the attribute '{missing}'"),
            ),
            None => Ok(()),
        }
    }

    /// What the attributes in `head` say of an entry point of `stage`.
    pub fn stage_attributes(
        &mut self,
        head: &Declared<'a>,
        stage: Stage,
    ) -> Outcome<StageAttributes> {
        let mut attributes = StageAttributes::default();
        for attribute in head.attributes {
            self.stage_attribute(&mut attributes, attribute, stage)?;
        }
        if attributes.numthreads.contains(&0) {
            return self.fail(head.point(), "each size of 'numthreads' must be at least 1");
        }
        Ok(attributes)
    }

    fn stage_attribute(
        &mut self,
        read: &mut StageAttributes,
        attribute: &Attribute<'a>,
        stage: Stage,
    ) -> Outcome<()> {
        let model = self.options.profile.model;
        match (self.attribute_name(attribute), attribute.arguments) {
            ("numthreads", _) if !stage.has_thread_groups() => {}
            ("numthreads", sizes @ [_, _, _]) => read.numthreads = self.words(sizes)?,
            ("domain", [name]) => read.domain = self.one_of(name, DOMAINS)?,
            ("partitioning", [name]) => read.partitioning = self.one_of(name, PARTITIONINGS)?,
            ("outputtopology", [name]) => read.outputtopology = self.one_of(name, TOPOLOGIES)?,
            ("outputcontrolpoints", [count]) => read.outputcontrolpoints = Some(self.word(count)?),
            ("maxvertexcount", [count]) => read.maxvertexcount = Some(self.word(count)?),
            ("instance", [count]) => read.instance = Some(self.word(count)?),
            ("spvexecutionmode", [mode]) => read.execution_modes.push(self.word(mode)?),
            ("patchconstantfunc", [_]) => {}
            ("wavesize", _) if stage != Stage::Compute || model < 66 => {
                let message = "'WaveSize' applies only to a compute shader of model 6.6 or later";
                return self.fail(attribute.point, message);
            }
            ("wavesize", [_, _, ..]) if model < 68 => {
                return self.fail(
                    attribute.point,
                    "a range of wave sizes needs shader model 6.8",
                );
            }
            (name, _) if WITH_ARGUMENTS.contains(&name) => return self.wrong_arguments(attribute),
            (flag, []) => read.flags.push(self.ir.name(flag)),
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
}
