//! `RDAT`: the resources, functions, nodes and subobjects of a library, as the runtime reads them.

use rustc_hash::FxHashMap;
use shale_ir::{Attribute, Name};

use super::tables::{NULL, Section, Tables};
use super::{shader_version, subobjects};
use crate::model::{Entry, NodeId, NodePort, Program, Resource};
use crate::usage::{Flags, FunctionUsage, Usage};
use crate::{Function, OPERATION_PREFIX, ShaderKind, Stages};

struct Writer<'a> {
    program: &'a Program<'a>,
    usage: &'a Usage,
    tables: Tables,
}

/// `main` for `\x01?main@@YAXXZ`.
fn unmangled(name: &[u8]) -> &[u8] {
    match name.strip_prefix(b"\x01?") {
        Some(mangled) => mangled
            .split(|&byte| byte == b'@')
            .next()
            .unwrap_or(mangled),
        None => name,
    }
}

impl Writer<'_> {
    fn name(&mut self, name: Name) -> u32 {
        self.tables.string(&self.program.ir.bytes(name))
    }

    fn resource(&mut self, resource: &Resource) -> u32 {
        let properties = resource.properties;
        let flags = u32::from(properties.globally_coherent)
            | u32::from(properties.has_counter) << 1
            | u32::from(properties.ordered) << 2
            | u32::from(resource.has_atomic64) << 4
            | u32::from(properties.reorder_coherent) << 5;
        let (class, kind, name) = (
            properties.class as u32,
            properties.kind as u32,
            self.name(resource.name),
        );
        let record = [
            class,
            kind,
            resource.id,
            resource.space,
            resource.lower_bound,
            resource.upper_bound(),
            name,
            flags,
        ];
        self.tables.record(Section::Resources, &record)
    }

    fn node_id(&mut self, id: Option<NodeId>) -> u32 {
        let record = id.map_or([0, 0], |(name, index)| [self.name(name), index]);
        self.tables.record(Section::NodeIds, &record)
    }

    /// Adds a record of a kind and a value to `table`, and its index to `list`.
    fn attribute(&mut self, list: &mut Vec<u32>, table: Section, kind: u32, value: Option<u32>) {
        list.extend(value.map(|value| self.tables.record(table, &[kind, value])));
    }

    fn port(&mut self, port: &NodePort) -> u32 {
        const OUTPUT: u32 = 2;
        const EMPTY: u32 = 8;
        let (is_output, has_record) = (port.flags & OUTPUT != 0, port.flags & EMPTY == 0);
        let non_zero = |value: u32| (value != 0).then_some(value);
        let [offset, component, count] = port.dispatch_grid;
        let attributes = [
            (1, is_output.then(|| self.node_id(port.target))),
            (6, is_output.then_some(port.array_size)),
            (3, port.shared_with.filter(|_| is_output)),
            (
                2,
                non_zero(port.max_records).filter(|_| port.shared_with.is_none()),
            ),
            (7, port.allows_sparse.then_some(1)),
            (4, has_record.then_some(port.record_size)),
            (
                5,
                (has_record && count != 0)
                    .then_some(offset & 0xFFFF | (count & 3 | component << 2) << 16),
            ),
            (8, non_zero(port.record_alignment).filter(|_| has_record)),
        ];
        let mut list = Vec::new();
        for (kind, value) in attributes {
            self.attribute(&mut list, Section::NodePortAttributes, kind, value);
        }
        let list = self.tables.list(&list);
        self.tables.record(Section::NodePorts, &[port.flags, list])
    }

    fn ports(&mut self, ports: &[NodePort]) -> u32 {
        let records: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
        self.tables.list(&records)
    }

    fn node(&mut self, entry: &Entry) -> u32 {
        let node = &entry.node;
        let is_given = |grid: &[u32; 3]| grid[0] != 0;
        let attributes = [
            (1, Some(self.node_id(node.id))),
            (2, Some(self.tables.list(&entry.threads))),
            (6, node.local_root_index),
            (3, node.share_input_of.map(|id| self.node_id(Some(id)))),
            (
                4,
                Some(node.dispatch_grid)
                    .filter(is_given)
                    .map(|grid| self.tables.list(&grid)),
            ),
            (
                7,
                Some(node.max_dispatch_grid)
                    .filter(is_given)
                    .map(|grid| self.tables.list(&grid)),
            ),
            (
                5,
                Some(node.max_recursion_depth).filter(|&depth| depth != 0),
            ),
        ];
        let mut list = Vec::new();
        for (kind, value) in attributes {
            self.attribute(&mut list, Section::NodeFunctionAttributes, kind, value);
        }
        let attributes = self.tables.list(&list);
        let (inputs, outputs) = (self.ports(&node.inputs), self.ports(&node.outputs));
        let launch = node.launch.map_or(0, |launch| launch as u32);
        let group_shared = self.usage.group_shared_size(self.program, entry) as u32;
        self.tables.record(
            Section::Nodes,
            &[launch, group_shared, attributes, outputs, inputs],
        )
    }

    /// The stages that the validator of the program knows.
    fn known_stages(&self) -> u16 {
        let additions = [(8, ShaderKind::Node), (5, ShaderKind::Amplification)];
        let latest = additions
            .into_iter()
            .find(|&(minor, _)| self.program.validator_is_at_least(minor));
        let last = latest.map_or(ShaderKind::Callable, |(_, kind)| kind);
        u16::MAX >> (15 - last as u16)
    }

    fn function(&mut self, function: &FunctionUsage, resources: &[u32], dependencies: &[u32]) {
        let program = self.program;
        let entry = function.entry.map(|entry| &program.entries[entry]);
        let kind = entry.map_or(ShaderKind::Library, |entry| entry.kind);
        let mangled = program.ir.bytes(function.name);
        let names = [
            self.tables.string(&mangled),
            self.tables.string(unmangled(&mangled)),
        ];
        let lists = [resources, dependencies].map(|list| self.tables.list_or_null(list));
        let sizes = entry
            .filter(|entry| entry.kind.is_ray())
            .map_or([0; 2], |entry| [entry.payload_size, entry.attribute_size]);
        let features = Flags::feature_info(function.total.flags);
        let stages = entry.map_or(self.known_stages(), |entry| Stages::of(&[entry.kind]).0)
            & function.total.stages.0;
        let needs = [
            features as u32,
            (features >> 32) as u32,
            stages.into(),
            shader_version(kind, function.total.model),
        ];
        let mut record = [&names[..], &lists, &[kind as u32], &sizes, &needs].concat();
        if program.validator_is_at_least(8) {
            let [minimum, maximum, _] = entry.map_or([0; 3], Entry::wave_size);
            let is_program_entry = entry.is_some_and(|entry| entry.node.is_program_entry);
            record.push(u32::from_le_bytes([
                minimum as u8,
                maximum.max(minimum) as u8,
                is_program_entry.into(),
                0,
            ]));
            record.push(
                entry
                    .filter(|entry| entry.kind == ShaderKind::Node)
                    .map_or(NULL, |entry| self.node(entry)),
            );
        }
        self.tables.record(Section::Functions, &record);
    }

    /// The offset of the name of each function that another library must define, in the order of
    /// their declarations.
    fn imports(&mut self) -> FxHashMap<Name, (usize, u32)> {
        let (ir, usage) = (self.program.ir, self.usage);
        let called: rustc_hash::FxHashSet<_> = usage
            .functions
            .iter()
            .flat_map(|function| &function.callees)
            .collect();
        let declarations = ir
            .children(self.program.module)
            .filter_map(|op| ir.get::<Function>(op));
        let imports = declarations.filter(|function| {
            let is_built_in = ["llvm.", OPERATION_PREFIX]
                .iter()
                .any(|prefix| ir.text(function.sym_name).starts_with(prefix));
            ir.body(function.op).is_none() && !is_built_in && called.contains(&function.sym_name)
        });
        imports
            .enumerate()
            .map(|(order, function)| (function.sym_name, (order, self.name(function.sym_name))))
            .collect()
    }
}

/// The numbers that `known` has for `names`, in the order that it gives them.
fn look_up(names: &[Name], known: &FxHashMap<Name, (usize, u32)>) -> Vec<u32> {
    let mut found: Vec<_> = names.iter().filter_map(|name| known.get(name)).collect();
    found.sort_unstable();
    found.into_iter().map(|&(_, number)| number).collect()
}

pub(super) fn write(
    program: &Program,
    usage: &Usage,
    own_subobjects: &[Attribute],
) -> Option<Vec<u8>> {
    let mut writer = Writer {
        program,
        usage,
        tables: Tables::new(program.validator_is_at_least(7)),
    };
    let mut resources = FxHashMap::default();
    for (order, resource) in program.resources_in_part_order().enumerate() {
        let index = writer.resource(resource);
        resources.extend(resource.symbol.map(|symbol| (symbol, (order, index))));
    }
    let imports = writer.imports();
    for function in &usage.functions {
        writer.function(
            function,
            &look_up(&function.addresses, &resources),
            &look_up(&function.callees, &imports),
        );
    }
    let in_module = program
        .metadata
        .named("dx.subobjects")
        .map(|list| list.fields.nodes);
    for &subobject in in_module.as_deref().unwrap_or(own_subobjects) {
        subobjects::write(program, &mut writer.tables, subobject)?;
    }
    Some(writer.tables.finish())
}
