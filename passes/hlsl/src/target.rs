//! What is fixed for a whole module before any of it is lowered: the options, and a few facts about
//! the program that change how its declarations look.

use shale_hlsl::{
    Access, AddressOf, EntryPoint, Environment, Family, Intrinsic, Module, ResourceType, Stage,
    VulkanOptions,
};
use shale_hlsl::{innermost_element, value_type};
use shale_ir::{Diagnostic, Ir, Name, Op, Result, View};
use shale_spirv::grammar::StorageClass;

/// The extensions that are used only if `-fspv-extension` names them.
const ON_REQUEST: [&str; 3] = [
    "SPV_NV_ray_tracing",
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_KHR_vulkan_memory_model",
];

/// The target and the facts.
#[derive(Debug)]
pub struct Target {
    pub options: VulkanOptions,
    /// The shader model: 62 for `ps_6_2`.
    pub model: u32,
    /// Whether a matrix in a raw buffer is stored row by row.
    pub row_major: bool,
    /// The stage of each entry point.
    pub stages: Vec<Stage>,
    /// Whether the program uses the counter of any buffer. If not, handles need not carry one.
    pub uses_counters: bool,
    /// Whether the program uses a rasterizer-ordered view.
    pub uses_ordered_views: bool,
    /// Whether the program has a `RayQuery` whose methods it calls.
    pub uses_ray_queries: bool,
    /// Whether the program calls `GetAttributeAtVertex`.
    pub reads_vertices: bool,
    /// The `partitioning` of the hull shader, if there is one.
    pub partitioning: Option<Name>,
    /// The `groupshared` variables that are given to `DispatchMesh`.
    pub task_payloads: Vec<Name>,
}

impl Target {
    pub fn new(ir: &Ir, module: View<Module>) -> Self {
        let (
            root,
            Module {
                model,
                row_major,
                vulkan,
                ..
            },
        ) = (module.op, module.fields);
        let mut target = Self {
            row_major: row_major || vulkan.legacy_buffer_matrix_order,
            options: vulkan,
            model,
            stages: Vec::new(),
            uses_counters: false,
            uses_ordered_views: false,
            uses_ray_queries: false,
            reads_vertices: false,
            partitioning: None,
            task_payloads: Vec::new(),
        };
        ir.walk(root).for_each(|op| target.survey(ir, op));
        target
    }

    fn survey(&mut self, ir: &Ir, op: Op) {
        if let Some(address) = ir.get::<AddressOf>(op) {
            let element = innermost_element(ir, value_type(ir, ir.type_of(address.place)));
            let access = element
                .get::<ResourceType>(ir)
                .map(|resource| resource.access);
            self.uses_ordered_views |= access == Some(Access::RasterizerOrdered);
        } else if let Some(intrinsic) = Intrinsic::of(ir, op) {
            self.uses_counters |= uses_counter(intrinsic);
            self.reads_vertices |= intrinsic == Intrinsic::GetAttributeAtVertex;
            self.uses_ray_queries |= intrinsic.family() == Family::RayQuery;
            if intrinsic == Intrinsic::DispatchMesh {
                let payload = ir
                    .operands(op)
                    .last()
                    .and_then(|&place| ir.defining_op::<AddressOf>(place));
                self.task_payloads
                    .extend(payload.map(|address| address.global.0));
            }
        } else if let Some(entry) = ir.get::<EntryPoint>(op) {
            self.stages.push(entry.stage);
            self.partitioning = self.partitioning.or(entry.attributes.partitioning);
        }
    }

    /// Whether the SPIR-V version is at least 1.`minor`.
    pub fn has_spirv(&self, minor: u8) -> bool {
        self.options.environment.spirv_minor() >= minor
    }

    /// Whether `-fspv-extension` names `extension` itself.
    fn asks_for(&self, extension: &str) -> bool {
        self.options.extensions.iter().any(|name| name == extension)
    }

    /// Whether the module may use `extension`.
    pub fn allows(&self, extension: &str) -> bool {
        let by_default = self.options.extensions.is_empty() && !ON_REQUEST.contains(&extension);
        by_default
            || self.asks_for(extension)
            || extension.starts_with("SPV_KHR_") && self.asks_for("KHR")
    }

    /// Whether the module may use `extension` for what cannot be done without it.
    pub fn may_use(&self, extension: &str) -> bool {
        self.options.extensions.is_empty() || self.allows(extension)
    }

    /// Refuses `feature` unless the module may use `extension`.
    pub fn require_allowed(&self, extension: &str, feature: &str) -> Result<()> {
        let message = || {
            format!(
                "{feature} needs the extension {extension}, which -fspv-extension does not allow"
            )
        };
        if self.allows(extension) {
            Ok(())
        } else {
            Err(Diagnostic::error(message()))
        }
    }

    /// Refuses `feature` unless the SPIR-V version is at least 1.`minor`.
    pub fn require_spirv(&self, minor: u8, feature: &str) -> Result<()> {
        let environment = match minor {
            ..=3 => "vulkan1.1",
            4 => "vulkan1.1spirv1.4",
            5 => "vulkan1.2",
            _ => "vulkan1.3",
        };
        let message = || format!("{feature} needs -fspv-target-env={environment} or later");
        if self.has_spirv(minor) {
            Ok(())
        } else {
            Err(Diagnostic::error(message()))
        }
    }

    /// Whether any code of the module may run in a stage whose threads form quads.
    pub fn may_have_quads(&self) -> bool {
        let has_quads = |stage: &Stage| *stage == Stage::Pixel || stage.has_thread_groups();
        self.options.environment == Environment::Universal15 || self.stages.iter().any(has_quads)
    }

    /// Whether ray tracing is by `SPV_NV_ray_tracing`, not by the Khronos extension.
    pub fn has_nv_ray_tracing(&self) -> bool {
        self.asks_for("SPV_NV_ray_tracing")
    }

    /// Whether mesh shading is by `SPV_NV_mesh_shader`, not by `SPV_EXT_mesh_shader`.
    pub fn has_nv_mesh_shading(&self) -> bool {
        !(self.has_spirv(4) && self.allows("SPV_EXT_mesh_shader"))
    }

    /// Where storage buffers live. Before SPIR-V 1.4 they are uniform `BufferBlock`s, as in DXC.
    pub fn storage_buffers(&self) -> StorageClass {
        if self.has_spirv(4) {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        }
    }
}

/// Whether `intrinsic` reads or changes the counter of a buffer.
pub fn uses_counter(intrinsic: Intrinsic) -> bool {
    intrinsic.family() == Family::Structured
        && !matches!(
            intrinsic,
            Intrinsic::StructuredLoad | Intrinsic::StructuredGetDimensions
        )
}
