//! `NonSemantic.ClspvReflection` as the descriptor map that clspv-reflection prints.

use std::string::String;

use shale_ir::builtin::{IntegerAttr, StringAttr, SymbolRef};
use shale_ir::{Attribute, Ir, Op, Result, SymbolTable, View};
use shale_spirv::Opcode::{self, *};
use shale_spirv::ops::{Declare, Module};

/// The line of each instruction. In it `{n}` is operand `n`: a number, a string, or the name in the
/// `Kernel` or `ArgumentInfo` that it refers to. `{m}` spells the mask of a sampler.
const LINES: &[(Opcode, &str)] = &[
    (ClspvKernel, "kernel_decl,{1}"),
    (
        ClspvArgumentStorageBuffer,
        "kernel,{0},arg,{4},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,0,argKind,buffer",
    ),
    (
        ClspvArgumentUniform,
        "kernel,{0},arg,{4},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,0,argKind,buffer_ubo",
    ),
    (
        ClspvArgumentSampledImage,
        "kernel,{0},arg,{4},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,0,argKind,ro_image",
    ),
    (
        ClspvArgumentStorageImage,
        "kernel,{0},arg,{4},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,0,argKind,wo_image",
    ),
    (
        ClspvArgumentSampler,
        "kernel,{0},arg,{4},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,0,argKind,sampler",
    ),
    (
        ClspvArgumentPodStorageBuffer,
        "kernel,{0},arg,{6},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,{4},argKind,pod,argSize,{5}",
    ),
    (
        ClspvArgumentPodUniform,
        "kernel,{0},arg,{6},argOrdinal,{1},descriptorSet,{2},binding,{3},offset,{4},argKind,pod_ubo,argSize,{5}",
    ),
    (
        ClspvArgumentPodPushConstant,
        "kernel,{0},arg,{4},argOrdinal,{1},offset,{2},argKind,pod_pushconstant,argSize,{3}",
    ),
    (
        ClspvArgumentWorkgroup,
        "kernel,{0},arg,{4},argOrdinal,{1},argKind,local,arrayElemSize,{3},arrayNumElemSpecId,{2}",
    ),
    (
        ClspvSpecConstantWorkgroupSize,
        "spec_constant,workgroup_size_x,spec_id,{0}",
    ),
    (
        ClspvSpecConstantWorkgroupSize,
        "spec_constant,workgroup_size_y,spec_id,{1}",
    ),
    (
        ClspvSpecConstantWorkgroupSize,
        "spec_constant,workgroup_size_z,spec_id,{2}",
    ),
    (
        ClspvSpecConstantGlobalOffset,
        "spec_constant,global_offset_x,spec_id,{0}",
    ),
    (
        ClspvSpecConstantGlobalOffset,
        "spec_constant,global_offset_y,spec_id,{1}",
    ),
    (
        ClspvSpecConstantGlobalOffset,
        "spec_constant,global_offset_z,spec_id,{2}",
    ),
    (
        ClspvSpecConstantWorkDim,
        "spec_constant,work_dim,spec_id,{0}",
    ),
    (
        ClspvPushConstantGlobalOffset,
        "pushconstant,name,global_offset,offset,{0},size,{1}",
    ),
    (
        ClspvPushConstantEnqueuedLocalSize,
        "pushconstant,name,enqueued_local_size,offset,{0},size,{1}",
    ),
    (
        ClspvPushConstantGlobalSize,
        "pushconstant,name,global_size,offset,{0},size,{1}",
    ),
    (
        ClspvPushConstantRegionOffset,
        "pushconstant,name,region_offset,offset,{0},size,{1}",
    ),
    (
        ClspvPushConstantNumWorkgroups,
        "pushconstant,name,num_workgroups,offset,{0},size,{1}",
    ),
    (
        ClspvPushConstantRegionGroupOffset,
        "pushconstant,name,region_group_offset,offset,{0},size,{1}",
    ),
    (
        ClspvConstantDataStorageBuffer,
        "constant,descriptorSet,{0},binding,{1},kind,buffer,hexbytes,{2}",
    ),
    (
        ClspvConstantDataUniform,
        "constant,descriptorSet,{0},binding,{1},kind,buffer_ubo,hexbytes,{2}",
    ),
    (
        ClspvLiteralSampler,
        "sampler,{2},samplerExpr,\"{m}\",descriptorSet,{0},binding,{1}",
    ),
];

/// The descriptor map of the SPIR-V module that is `root` or is in it, in the order of the module.
pub fn descriptor_map(ir: &Ir, root: Op) -> Result<String> {
    let module = Module::find(ir, root)?.op;
    let (symbols, mut map) = (SymbolTable::new(ir, module), String::new());
    for declaration in ir.children(module).filter_map(|op| ir.get::<Declare>(op)) {
        for (_, line) in LINES
            .iter()
            .filter(|(opcode, _)| *opcode == declaration.opcode)
        {
            for (index, part) in line.split(['{', '}']).enumerate() {
                let field = match part.parse() {
                    _ if index % 2 == 0 => Some(part.to_owned()),
                    Ok(position) => operand(&declaration, position)
                        .and_then(|operand| spell(ir, &symbols, operand)),
                    Err(_) => operand(&declaration, 2)
                        .and_then(|mask| Some(sampler(mask.get::<IntegerAttr>(ir)?.bits))),
                };
                map.extend(field);
            }
            map.push('\n');
        }
    }
    Ok(map)
}

fn operand(declaration: &View<Declare>, position: usize) -> Option<Attribute> {
    declaration.arguments.get(position)?.id()
}

fn spell(ir: &Ir, symbols: &SymbolTable, mut attribute: Attribute) -> Option<String> {
    if let Some(&SymbolRef(symbol)) = attribute.get(ir) {
        let named = ir.get::<Declare>(symbols.get(symbol)?)?;
        attribute = operand(&named, usize::from(named.opcode == ClspvKernel))?;
    }
    let text = attribute
        .get(ir)
        .map(|&StringAttr(text)| ir.text(text).to_owned());
    text.or_else(|| Some(attribute.get::<IntegerAttr>(ir)?.bits.to_string()))
}

fn sampler(mask: u64) -> String {
    let normalized = if mask & 1 == 0 { "FALSE" } else { "TRUE" };
    let addressing = [
        "NONE",
        "CLAMP_TO_EDGE",
        "CLAMP",
        "REPEAT",
        "MIRRORED_REPEAT",
    ]
    .get((mask >> 1 & 7) as usize)
    .unwrap_or(&"NONE");
    let filter = if mask & 0x20 == 0 {
        "NEAREST"
    } else {
        "LINEAR"
    };
    format!("CLK_NORMALIZED_COORDS_{normalized}|CLK_ADDRESS_{addressing}|CLK_FILTER_{filter}")
}
