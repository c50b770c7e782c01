//! The capabilities and extensions that a module declares, worked out from what it uses.

mod needs;
mod rules;

use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Ir, Op, Result};
use shale_spirv::grammar::{Capability, Requirements};
use shale_spirv::ops::{Module, Vce};

use self::needs::Needs;

pub static INFER: PassInfo = PassInfo {
    name: "spirv-infer-capabilities",
    doc: "Declares the capabilities and extensions that a module's instructions, types and decorations need.\n\n\
          What its version of SPIR-V cannot have, even with an extension, is an error.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, infer),
};

pub static TRIM: PassInfo = PassInfo {
    name: "spirv-trim-capabilities",
    doc: "Removes the capabilities for types and instructions that a module no longer uses.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, trim),
};

/// The capabilities that nothing but what [`Needs`] finds can call for.
const TRIMMED: &[Capability] = {
    use Capability::*;
    &[
        Float16,
        Float64,
        Int8,
        Int16,
        Int64,
        Int64Atomics,
        ImageQuery,
        ImageGatherExtended,
        DerivativeControl,
        InterpolationFunction,
        MinLod,
        SparseResidency,
        Sampled1D,
        Image1D,
        SampledBuffer,
        ImageBuffer,
        SampledCubeArray,
        ImageCubeArray,
        StorageImageExtendedFormats,
        StorageImageReadWithoutFormat,
        StorageImageWriteWithoutFormat,
        GroupNonUniformVote,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        GroupNonUniformClustered,
        GroupNonUniformQuad,
    ]
};

/// Whether declaring `own` declares `wanted` too.
fn implies(own: Capability, wanted: Capability) -> bool {
    own == wanted
        || own
            .info()
            .requirements()
            .capabilities()
            .iter()
            .any(|&implied| implies(implied, wanted))
}

fn declares(capabilities: &[Capability], wanted: Capability) -> bool {
    capabilities.iter().any(|&own| implies(own, wanted))
}

fn is_core(vce: &Vce, requirements: &Requirements) -> bool {
    requirements
        .version()
        .is_some_and(|since| since <= vce.version)
}

fn has_extension(ir: &Ir, vce: &Vce, requirements: &Requirements) -> bool {
    requirements
        .extensions()
        .any(|wanted| vce.extensions.iter().any(|&own| ir.text(own) == wanted))
}

/// Khronos's own extensions come first, then those that several vendors share.
fn rank(extension: &str) -> usize {
    ["SPV_KHR_", "SPV_EXT_"]
        .iter()
        .position(|prefix| extension.starts_with(prefix))
        .unwrap_or(2)
}

/// The one of `choices` that asks least of a device.
fn choose(ir: &Ir, vce: &Vce, choices: &[Capability]) -> Option<Capability> {
    choices.iter().copied().min_by_key(|&choice| {
        let requirements = choice.info().requirements();
        let is_there = is_core(vce, requirements) || has_extension(ir, vce, requirements);
        (
            implies(choice, Capability::Kernel),
            !is_there,
            requirements.extensions().map(rank).min().unwrap_or(3) * usize::from(!is_there),
        )
    })
}

/// Declares an extension for what has these `requirements`, if it needs one.
fn enable(
    ir: &mut Ir,
    vce: &mut Vce,
    (requirements, name): (&Requirements, &str),
    user: Op,
) -> Result<()> {
    if is_core(vce, requirements) || has_extension(ir, vce, requirements) {
        return Ok(());
    }
    match (
        requirements
            .extensions()
            .min_by_key(|extension| rank(extension)),
        requirements.version(),
    ) {
        (Some(extension), _) => vce.extensions.push(ir.name(extension)),
        (None, Some(since))
            if requirements
                .capabilities()
                .iter()
                .all(|each| each.info().requirements().extensions().next().is_none()) =>
        {
            return Err(ir.error(
                user,
                format!(
                    "this needs {name} and so SPIR-V {since}, but the target has SPIR-V {}",
                    vce.version
                ),
            ));
        }
        _ => {}
    }
    Ok(())
}

fn infer(context: &mut PassContext, module: Op) -> Result<()> {
    context.preserve_all();
    let ir = &mut *context.ir;
    let Some(mut vce) = Module::requirements(ir, module).cloned() else {
        return Ok(());
    };
    let mut needs = Needs::of(ir, module, &vce);
    // What leaves no choice may settle what does.
    needs
        .capabilities
        .sort_by_key(|(choices, _)| choices.len() > 1);
    let mut users = vec![module; vce.capabilities.len()];
    for (choices, user) in needs.capabilities {
        if !choices
            .iter()
            .any(|&choice| declares(&vce.capabilities, choice))
        {
            vce.capabilities.extend(choose(ir, &vce, &choices));
            users.push(user);
        }
    }
    for (capability, user) in vce.capabilities.clone().into_iter().zip(users) {
        enable(
            ir,
            &mut vce,
            (capability.info().requirements(), capability.name()),
            user,
        )?;
    }
    for (feature, user) in needs.features {
        enable(ir, &mut vce, feature, user)?;
    }
    for extension in needs
        .extensions
        .into_iter()
        .map(|extension| ir.name(extension))
    {
        vce.extensions
            .extend((!vce.extensions.contains(&extension)).then_some(extension));
    }
    Module::set_vce_triple(ir, module, Some(vce));
    Ok(())
}

fn trim(context: &mut PassContext, module: Op) -> Result<()> {
    context.preserve_all();
    let ir = &*context.ir;
    let may_trim = |vce: &&Vce| {
        vce.capabilities.iter().any(|own| TRIMMED.contains(own))
            && !declares(&vce.capabilities, Capability::Kernel)
    };
    let Some(old) = Module::requirements(ir, module).filter(may_trim).cloned() else {
        return Ok(());
    };
    let needs = Needs::of(ir, module, &old);
    let needed = || {
        needs
            .capabilities
            .iter()
            .flat_map(|(choices, _)| choices)
            .copied()
    };
    let mut vce = old.clone();
    vce.capabilities.retain(|&own| {
        !TRIMMED.contains(&own)
            || needs.has_unknown_instructions
            || needed().any(|wanted| wanted == own)
    });
    // What was only implied by one that went must now be declared itself.
    for wanted in needed().filter(|&wanted| declares(&old.capabilities, wanted)) {
        vce.capabilities
            .extend((!declares(&vce.capabilities, wanted)).then_some(wanted));
    }
    if vce != old && context.may_rewrite("trim capabilities", module) {
        Module::set_vce_triple(context.ir, module, Some(vce));
    }
    Ok(())
}
