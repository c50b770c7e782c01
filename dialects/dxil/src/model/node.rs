//! The properties of a node in a work graph.

use shale_ir::Name;

use super::fields::{Field, Parsed};
use crate::NodeLaunchType;

/// A node's name, and its index in an array of nodes.
pub type NodeId = (Name, u32);

fn node_id(field: Field) -> Parsed<NodeId> {
    let [name, index] = field.tuple()?;
    Ok((name.string()?, index.number()?))
}

/// What an entry point's properties say of it as a node.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// How its threads are started.
    pub launch: Option<NodeLaunchType>,
    /// Whether the host may feed it.
    pub is_program_entry: bool,
    /// What other nodes call it.
    pub id: Option<NodeId>,
    /// Its row in the table of local root arguments, unless it has none.
    pub local_root_index: Option<u32>,
    /// The node whose input it also gets.
    pub share_input_of: Option<NodeId>,
    /// How many groups are started.
    pub dispatch_grid: [u32; 3],
    /// The most groups that a record may ask for.
    pub max_dispatch_grid: [u32; 3],
    /// How deep it may feed itself.
    pub max_recursion_depth: u32,
    /// What it takes.
    pub inputs: Vec<NodePort>,
    /// What it gives.
    pub outputs: Vec<NodePort>,
}

/// An input or an output of a node.
#[derive(Clone, Debug, Default)]
pub struct NodePort {
    /// Its kind, in the low seven bits, and its flags.
    pub flags: u32,
    /// The node that an output feeds.
    pub target: Option<NodeId>,
    /// The bytes in a record.
    pub record_size: u32,
    /// Their alignment.
    pub record_alignment: u32,
    /// The offset, the component type and the component count of a record's `SV_DispatchGrid`.
    pub dispatch_grid: [u32; 3],
    /// The most records.
    pub max_records: u32,
    /// The output whose budget of records it shares.
    pub shared_with: Option<u32>,
    /// How many nodes an array of outputs has.
    pub array_size: u32,
    /// Whether some of them may be missing.
    pub allows_sparse: bool,
}

/// A number, unless it is negative.
fn index(field: Field) -> Parsed<Option<u32>> {
    Ok(u32::try_from(field.number()? as i32).ok())
}

impl NodePort {
    fn read(field: Field) -> Parsed<Self> {
        let mut port = Self::default();
        field
            .called("a node's input or output")
            .tagged(|tag, value| {
                match tag {
                    0 => port.target = Some(node_id(value)?),
                    1 => port.flags = value.number()?,
                    2 => value.tagged(|tag, value| port.read_record_type(tag, value))?,
                    3 => port.max_records = value.number()?,
                    4 => port.shared_with = index(value)?,
                    5 => port.array_size = value.number()?,
                    6 => port.allows_sparse = value.flag()?,
                    _ => return Err(value.unknown(tag)),
                }
                Ok(())
            })?;
        Ok(port)
    }

    fn read_record_type(&mut self, tag: u32, value: Field) -> Parsed<()> {
        match tag {
            0 => self.record_size = value.number()?,
            1 => self.dispatch_grid = value.numbers()?,
            2 => self.record_alignment = value.number()?,
            _ => return Err(value.unknown(tag)),
        }
        Ok(())
    }
}

impl Node {
    /// Reads one of an entry point's properties.
    pub(super) fn read_property(&mut self, tag: u32, value: Field) -> Parsed<()> {
        let ports = || value.list()?.map(NodePort::read).collect::<Parsed<_>>();
        match tag {
            13 => self.launch = NodeLaunchType::from_number(value.number()?),
            14 => self.is_program_entry = value.flag()?,
            15 => self.id = Some(node_id(value)?),
            16 => self.local_root_index = index(value)?,
            17 => self.share_input_of = Some(node_id(value)?),
            18 => self.dispatch_grid = value.numbers()?,
            19 => self.max_recursion_depth = value.number()?,
            20 => self.inputs = ports()?,
            21 => self.outputs = ports()?,
            22 => self.max_dispatch_grid = value.numbers()?,
            _ => return Err(value.unknown(tag)),
        }
        Ok(())
    }
}
