//! Says in the terms of the Vulkan memory model what the default model takes for granted.
//!
//! There, `Coherent` is a property of each access and not of a variable, shared memory is coherent
//! only if its accesses say so, and a barrier orders only the writes that it makes available. This
//! runs after legalization, when each access can be traced to its variable.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Ir, Name, Op, Result, Value};
use shale_spirv::grammar::{
    Capability, Decoration, ImageOperands, Kind, MemoryAccess, MemoryModel, MemorySemantics, Scope,
    StorageClass, Version,
};
use shale_spirv::ops::{AddressOf, GlobalVariable, Load, Module};
use shale_spirv::{Item, Items, Literals, Opcode, decorations, literals, memory, opcode, types};

/// Gives the module in `root` the Vulkan memory model, if its capabilities call for that.
pub fn run(ir: &mut Ir, root: Op) -> Result<()> {
    let module = Module::find(ir, root)?;
    let is_wanted = Module::declares(
        ir,
        module.op,
        &[
            Capability::VulkanMemoryModel,
            Capability::CooperativeMatrixKHR,
        ],
    );
    let Some(mut vce) = module.fields.vce_triple.filter(|_| is_wanted) else {
        return Ok(());
    };
    let variables = Variables::take_from(ir, module.op);
    for op in ir.walk(module.op).collect::<Vec<_>>() {
        if let Some(words) = opcode(ir, op).and_then(|opcode| variables.upgrade(ir, op, opcode)) {
            let words = ir.intern(Literals::from(&words[..]));
            ir.set_slot(op, 0, Some(words));
        }
    }
    let names_device = |op| {
        opcode(ir, op).is_some_and(|opcode| {
            !literals(ir, op).is_empty() && Items::new(ir, op, opcode).any(is_device)
        })
    };
    let own = [
        Capability::VulkanMemoryModel,
        Capability::VulkanMemoryModelDeviceScope,
    ];
    vce.capabilities
        .retain(|capability| !own.contains(capability));
    vce.capabilities
        .extend(&own[..1 + usize::from(ir.walk(module.op).any(names_device))]);
    let extension = ir.name("SPV_KHR_vulkan_memory_model");
    if vce.version < Version::new(1, 5) && !vce.extensions.contains(&extension) {
        vce.extensions.push(extension);
    }
    Module::set_vce_triple(ir, module.op, Some(vce));
    Module::set_memory_model(ir, module.op, MemoryModel::Vulkan);
    Ok(())
}

fn is_device(item: (Kind, Item)) -> bool {
    matches!(item, (Kind::IdScope | Kind::Scope, Item::Word(word)) if word == Scope::Device as u32)
}

/// What the module's variables were decorated with.
#[derive(Default)]
struct Variables {
    /// The threads for which each variable is coherent.
    scopes: FxHashMap<Name, Scope>,
    volatile: FxHashSet<Name>,
}

impl Variables {
    /// Notes the decorations that this memory model forbids, and removes them.
    fn take_from(ir: &mut Ir, module: Op) -> Self {
        let mut variables = Self::default();
        for variable in ir
            .children(module)
            .filter_map(|op| ir.get::<GlobalVariable>(op))
            .collect::<Vec<_>>()
        {
            if decorations::has(ir, variable.op, Decoration::Coherent) {
                variables
                    .scopes
                    .insert(variable.sym_name, Scope::QueueFamily);
            }
            if decorations::has(ir, variable.op, Decoration::Volatile) {
                variables.volatile.insert(variable.sym_name);
            }
            decorations::remove(ir, variable.op, Decoration::Coherent);
            decorations::remove(ir, variable.op, Decoration::Volatile);
        }
        variables
    }

    fn symbol(ir: &Ir, pointer: Value) -> Option<Name> {
        ir.defining_op::<AddressOf>(memory::root(ir, pointer).0)
            .map(|address| address.variable.0)
    }

    fn scope(&self, ir: &Ir, pointer: Value) -> Option<Scope> {
        match types::storage_class(ir, ir.type_of(pointer))? {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => {
                Some(Scope::Workgroup)
            }
            _ => self.scopes.get(&Self::symbol(ir, pointer)?).copied(),
        }
    }

    /// The new literals of `op`, if they change.
    fn upgrade(&self, ir: &Ir, op: Op, opcode: Opcode) -> Option<Vec<u32>> {
        let (first, old) = (ir.operands(op).first().copied(), literals(ir, op));
        let is_write = matches!(opcode, Opcode::Store | Opcode::ImageWrite);
        let (flags, scope) = match opcode {
            Opcode::Load
                if Self::symbol(ir, first?)
                    .is_some_and(|symbol| self.volatile.contains(&symbol)) =>
            {
                (MemoryAccess::VOLATILE.0, None)
            }
            Opcode::Load if memory::is_handle(ir, ir.type_of(ir.result(op)?)) => return None,
            Opcode::Load | Opcode::Store => {
                let flag = if is_write {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                } else {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                };
                (
                    (flag | MemoryAccess::NON_PRIVATE_POINTER).0,
                    Some(self.scope(ir, first?)?),
                )
            }
            Opcode::ImageRead | Opcode::ImageSparseRead | Opcode::ImageWrite => {
                let flag = if is_write {
                    ImageOperands::MAKE_TEXEL_AVAILABLE
                } else {
                    ImageOperands::MAKE_TEXEL_VISIBLE
                };
                (
                    (flag | ImageOperands::NON_PRIVATE_TEXEL).0,
                    Some(self.scope(ir, ir.defining_op::<Load>(first?)?.pointer)?),
                )
            }
            _ => return upgrade_ordering(ir, op, opcode),
        };
        // Inline SPIR-V may have said it already.
        let (mask, parameters) = old
            .split_first()
            .map_or((0, old), |(&mask, rest)| (mask, rest));
        let scope = scope.map(|scope| scope as u32);
        (mask & flags == 0).then(|| [&[mask | flags], parameters, scope.as_slice()].concat())
    }
}

/// The literals of a barrier or an atomic operation, which reach no further than the queue family.
fn upgrade_ordering(ir: &Ir, op: Op, opcode: Opcode) -> Option<Vec<u32>> {
    let is_barrier = matches!(opcode, Opcode::ControlBarrier | Opcode::MemoryBarrier);
    if !is_barrier && opcode.info().class != shale_spirv::grammar::Class::Atomic
        || literals(ir, op).contains(&Literals::BY_OPERAND)
    {
        return None;
    }
    let shares = MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
    let upgrade = |item| match item {
        _ if is_device(item) => Some(Scope::QueueFamily as u32),
        (Kind::IdMemorySemantics | Kind::MemorySemantics, Item::Word(word))
            if is_barrier && MemorySemantics(word).contains(MemorySemantics::ACQUIRE_RELEASE) =>
        {
            Some(word | shares.0)
        }
        (_, Item::Word(word)) => Some(word),
        (_, Item::Value(_)) => None,
    };
    Some(Items::new(ir, op, opcode).filter_map(upgrade).collect())
}
