//! Flattens a function's regions into the blocks of a binary.
//!
//! A block of the binary goes on for as long as it can: through the first block of a construct,
//! from a merge block into what follows the construct, and across a branch that is the only way
//! into its target. Phis and hoisted variables are spliced in at the end, when all are known.

use shale_ir::builtin::{DictionaryAttr, FunctionType};
use shale_ir::nesting::descend;
use shale_ir::{
    Block, Edge, EntityMap, Name, Op, Region, Result, SmallVec, Traits, Type, Value, View,
};
use shale_spirv::decorations::NAME;
use shale_spirv::ops::{Func, Loop, LoopBlocks, Merge, Selection, Switch};
use shale_spirv::{Opcode, literals, opcode};

use super::blocks::{Blocks, Incoming, Phi};
use super::ids::{Ids, push_literal};
use super::sections::{Section, Words, emit};
use super::values::{Values, Written, is_hoisted};
use super::{located, symbols};
use crate::ENDS_SCOPE;

/// Tables over all values and blocks, which the functions of a module share.
#[derive(Default)]
pub struct Tables {
    written: EntityMap<Value, Written>,
    blocks: Blocks,
}

/// Writes `function`, whose debug name is `name`.
pub fn write(
    ids: &mut Ids,
    tables: &mut Tables,
    function: &View<Func>,
    name: Option<Name>,
) -> Result<()> {
    let (ir, mut out) = (ids.ir, Vec::new());
    let id = symbols::id(ids, function.sym_name)?;
    let (result, ty) = (
        ids.ty(function.result_type(ir).unwrap_or(Type::NONE))?,
        ids.ty(function.function_type)?,
    );
    ids.name(&[id], name)?;
    ids.decorate_from(id, ir.attributes(function))?;
    emit(
        &mut out,
        Opcode::Function,
        &[result, id, function.function_control.0, ty],
    )?;
    let entry = ir.first_block(function.body);
    let inputs = function
        .function_type
        .get::<FunctionType>(ir)
        .map_or(&[][..], |ty| &ty.inputs);
    for (position, &input) in inputs.iter().enumerate() {
        let operands = [ids.ty(input)?, ids.out.new_id()];
        let parameter = entry.and_then(|entry| ir.arguments(entry).get(position).copied());
        parameter
            .into_iter()
            .for_each(|parameter| tables.written[parameter] = Written::Local(operands[1]));
        let dictionary = parameter.map_or(function.arg_attrs.get(position).copied(), |parameter| {
            ir.dictionary(parameter)
        });
        ids.annotate(
            operands[1],
            dictionary
                .and_then(|all| all.get(ir))
                .map_or(&[], DictionaryAttr::entries),
        )?;
        emit(&mut out, Opcode::FunctionParameter, &operands)?;
    }
    if entry.is_some() {
        Body::write(ids, tables, function.body, &mut out)?;
    }
    emit(&mut out, Opcode::FunctionEnd, &[])?;
    ids.out
        .words(if entry.is_some() {
            Section::Functions
        } else {
            Section::Prototypes
        })
        .extend(out);
    Ok(())
}

struct Body<'r, 'a> {
    values: Values<'r, 'a>,
    blocks: &'r mut Blocks,
    phis: Vec<Phi>,
    /// Whether the current block of the binary can run.
    is_reachable: bool,
    /// The operands of the `OpLoopMerge` that it must end with, if it is a loop's header.
    loop_merge: Option<Words>,
    depth: usize,
}

/// What the blocks of a region are to their construct.
#[derive(Clone, Copy)]
enum Shape {
    Function,
    Selection {
        op: Op,
        merge: Block,
    },
    /// A loop `is_single` if its header is its own continue target.
    Loop {
        op: Op,
        blocks: LoopBlocks,
        is_single: bool,
    },
}

impl Shape {
    /// Whether a merge instruction or a back edge needs `block` to have a label.
    fn needs(self, block: Block) -> bool {
        match self {
            Self::Function => false,
            Self::Selection { merge, .. } => block == merge,
            Self::Loop { blocks, .. } => {
                [blocks.header, blocks.continuing, blocks.merge].contains(&block)
            }
        }
    }
}

impl Body<'_, '_> {
    fn write(ids: &mut Ids, tables: &mut Tables, region: Region, out: &mut Vec<u32>) -> Result<()> {
        let (label, mut code) = (ids.out.new_id(), Vec::new());
        emit(&mut code, Opcode::Label, &[label])?;
        let (written, variables_end) = (&mut tables.written, code.len());
        let values = Values {
            ids,
            written,
            code,
            variables: Vec::new(),
            variables_end,
            is_in_prologue: true,
            label,
            has_position: false,
            no_scope: None,
        };
        let mut body = Body {
            values,
            blocks: &mut tables.blocks,
            phis: Vec::new(),
            is_reachable: true,
            loop_merge: None,
            depth: 0,
        };
        body.region(region, Shape::Function)?;
        let (code, mut copied) = (
            std::mem::take(&mut body.values.code),
            body.values.variables_end,
        );
        out.extend(code[..copied].iter().chain(&body.values.variables));
        for phi in &body.phis {
            out.extend(&code[copied..phi.position]);
            copied = phi.position;
            phi.write(&mut body.values, body.blocks, out)?;
        }
        out.extend(&code[copied..]);
        Ok(())
    }

    fn label_of(&mut self, block: Block) -> u32 {
        let label = &mut self.blocks.states[block].label;
        if *label == 0 {
            *label = self.values.ids.out.new_id();
        }
        *label
    }

    fn start(&mut self, label: u32) -> Result<()> {
        (self.values.label, self.values.has_position) = (label, false);
        self.values.emit(Opcode::Label, &[label])
    }

    fn region(&mut self, region: Region, shape: Shape) -> Result<()> {
        let ir = self.values.ids.ir;
        let order = match shape {
            Shape::Function => self.blocks.order(ir, region, &[]),
            Shape::Selection { merge, .. } => self.blocks.order(ir, region, &[merge]),
            Shape::Loop { blocks, .. } => {
                self.blocks
                    .order(ir, region, &[blocks.continuing, blocks.merge])
            }
        };
        let mut is_joined = true;
        for (position, &block) in order.iter().enumerate() {
            if let Shape::Loop {
                blocks,
                is_single: true,
                ..
            } = shape
                && block == blocks.continuing
            {
                continue;
            }
            if !is_joined {
                self.enter(block, shape)?;
            }
            let Some(last) = ir.last_op(block) else {
                continue;
            };
            for op in ir.ops(block).take_while(|&op| op != last) {
                let written = if ir.has(op, Traits::INLINE) {
                    self.construct(op)
                } else {
                    self.values.op(op)
                };
                located(ir, op, written)?;
            }
            is_joined = self.joins(last, order.get(position + 1).copied(), shape);
            if !is_joined && !ir.is::<Merge>(last) {
                located(ir, last, self.terminator(last, shape, position == 0))?;
                if ENDS_SCOPE.is_on(ir, last) {
                    self.values.end_scope()?;
                }
            }
        }
        Ok(())
    }

    /// Starts a block of the binary for `block`, and settles what its arguments are.
    fn enter(&mut self, block: Block, shape: Shape) -> Result<()> {
        let (ir, label) = (self.values.ids.ir, self.label_of(block));
        self.start(label)?;
        self.is_reachable = self.blocks.states[block]
            .incoming
            .iter()
            .any(|incoming| incoming.is_reachable);
        // The arguments of a block that never runs are left undefined.
        for &argument in ir.arguments(block).iter().filter(|_| self.is_reachable) {
            if let Some(value) = self.blocks.only_value(&self.values, block, argument) {
                self.values.alias(argument, value);
                continue;
            }
            let id = self.values.define(argument);
            self.values.ids.annotate(id, ir.attributes(argument))?;
            self.phis.push(Phi {
                position: self.values.code.len(),
                block,
                argument,
            });
        }
        if let Shape::Loop {
            op,
            blocks,
            is_single,
        } = shape
            && block == blocks.header
        {
            let continuing = if is_single {
                label
            } else {
                self.label_of(blocks.continuing)
            };
            self.loop_merge = Some(merge_operands(
                &[self.label_of(blocks.merge), continuing],
                literals(ir, op),
            ));
        }
        Ok(())
    }

    /// Whether `branch` can be left out, so that the current block goes on with `next`.
    fn joins(&mut self, branch: Op, next: Option<Block>, shape: Shape) -> bool {
        let ir = self.values.ids.ir;
        let (Some(next), &[edge]) = (next, ir.edges(branch)) else {
            return false;
        };
        let joins = opcode(ir, branch) == Some(Opcode::Branch)
            && ir.only_incoming(next) == Some(edge)
            && !shape.needs(next)
            && self.loop_merge.is_none()
            && !self.values.has_position;
        if joins {
            self.pass_arguments(edge);
        }
        joins
    }

    /// Makes the arguments of the target of `edge`, which is the only way in, the values on it.
    fn pass_arguments(&mut self, edge: Edge) {
        let ir = self.values.ids.ir;
        for (&argument, &value) in ir
            .arguments(ir.target(edge))
            .iter()
            .zip(ir.edge_arguments(edge))
        {
            self.values.alias(argument, value);
        }
    }

    /// Whether all of a loop's work is in its header.
    fn is_single(&self, blocks: LoopBlocks) -> bool {
        let ir = self.values.ids.ir;
        let (Some(first), Some(last)) = (ir.last_op(blocks.header), ir.last_op(blocks.continuing))
        else {
            return false;
        };
        let leaves = |&edge: &Edge| [blocks.continuing, blocks.merge].contains(&ir.target(edge));
        ir.only_incoming(blocks.continuing)
            .is_some_and(|edge| ir.source(edge) == first)
            && opcode(ir, last) == Some(Opcode::Branch)
            && ir.target(ir.edges(last)[0]) == blocks.header
            && ir.ops(blocks.continuing).all(|op| {
                op == last || (is_hoisted(ir, op) && opcode(ir, op) != Some(Opcode::SpecConstantOp))
            })
            && !ir.is::<Switch>(first)
            && ir.edges(first).iter().all(leaves)
            && !ir.ops(blocks.header).any(|op| ir.has(op, Traits::INLINE))
    }

    fn construct(&mut self, op: Op) -> Result<()> {
        let ir = self.values.ids.ir;
        let merge = ir
            .regions(op)
            .first()
            .and_then(|&region| ir.last_block(region));
        let (shape, merge) = match (ir.get::<Loop>(op).and_then(|view| view.blocks(ir)), merge) {
            (Some(blocks), _) => (
                Shape::Loop {
                    op,
                    blocks,
                    is_single: self.is_single(blocks),
                },
                blocks.merge,
            ),
            (_, Some(merge)) if ir.is::<Selection>(op) => (Shape::Selection { op, merge }, merge),
            _ => return self.values.op(op),
        };
        self.depth += 1;
        descend(self.depth, || self.region(ir.regions(op)[0], shape))?;
        self.depth -= 1;
        let yielded = ir.last_op(merge).map_or(&[][..], |last| ir.operands(last));
        ir.results(op)
            .iter()
            .zip(yielded)
            .for_each(|(&result, &value)| self.values.alias(result, value));
        Ok(())
    }

    /// Ends the current block of the binary with `op`. `is_first` is whether it ends a region's first block.
    fn terminator(&mut self, op: Op, shape: Shape, is_first: bool) -> Result<()> {
        let ir = self.values.ids.ir;
        let selection = match shape {
            Shape::Selection { op, merge } if is_first => {
                Some(merge_operands(&[self.label_of(merge)], literals(ir, op)))
            }
            _ => None,
        };
        let opcode = opcode(ir, op).filter(|opcode| {
            matches!(
                opcode,
                Opcode::Branch | Opcode::BranchConditional | Opcode::Switch
            )
        });
        let may_end_header =
            selection.is_none() && opcode.is_some_and(|opcode| opcode != Opcode::Switch);
        if let Some(operands) = self.loop_merge.take_if(|_| !may_end_header) {
            let label = self.values.ids.out.new_id();
            self.values.emit(Opcode::LoopMerge, &operands)?;
            self.values.emit(Opcode::Branch, &[label])?;
            self.start(label)?;
        }
        self.values
            .ids
            .name(&[self.values.label], NAME.get(ir, op))?;
        let Some(opcode) = opcode else {
            return self.values.op(op);
        };
        let mut detours = Vec::new();
        let labels: SmallVec<[u32; 2]> = ir
            .edges(op)
            .iter()
            .map(|&edge| self.edge(edge, shape, &mut detours))
            .collect();
        let mut operands = ir
            .operands(op)
            .iter()
            .map(|&operand| self.values.operand(operand))
            .collect::<Result<Words>>()?;
        match ir.get::<Switch>(op) {
            Some(switch) => {
                operands.push(labels[0]);
                for (&bits, &label) in switch.literals.iter().zip(&labels[1..]) {
                    push_literal(ir, &mut operands, ir.type_of(switch.selector), bits);
                    operands.push(label);
                }
            }
            None => operands.extend(labels.iter().chain(literals(ir, op)).copied()),
        }
        for (merge, operands) in [
            (Opcode::LoopMerge, self.loop_merge.take()),
            (Opcode::SelectionMerge, selection),
        ] {
            operands
                .map(|operands| self.values.emit(merge, &operands))
                .transpose()?;
        }
        self.values.emit(opcode, &operands)?;
        detours.into_iter().try_for_each(|[detour, target]| {
            self.start(detour)
                .and_then(|()| self.values.emit(Opcode::Branch, &[target]))
        })
    }

    /// Notes that the current block takes `edge`, and returns the label to branch to. A phi has one
    /// value for each block, so a second edge to the same block with other values takes a detour.
    fn edge(&mut self, mut edge: Edge, shape: Shape, detours: &mut Vec<[u32; 2]>) -> u32 {
        let ir = self.values.ids.ir;
        if let Shape::Loop {
            blocks,
            is_single: true,
            ..
        } = shape
            && let Some(back) = ir
                .last_op(blocks.continuing)
                .filter(|_| ir.target(edge) == blocks.continuing)
        {
            self.pass_arguments(edge);
            edge = ir.edges(back)[0];
        }
        let (target, mut label, is_reachable) =
            (ir.target(edge), self.values.label, self.is_reachable);
        let mut destination = self.label_of(target);
        self.blocks.is_dead[edge] = !is_reachable;
        let state = &mut self.blocks.states[target];
        match state.latest.filter(|&(_, source)| source == label) {
            Some((earlier, _))
                if self
                    .values
                    .are_same(ir.edge_arguments(earlier), ir.edge_arguments(edge)) =>
            {
                return destination;
            }
            Some(_) => {
                label = self.values.ids.out.new_id();
                detours.push([label, std::mem::replace(&mut destination, label)]);
            }
            None => state.latest = Some((edge, label)),
        }
        state.incoming.push(Incoming {
            edge,
            label,
            is_reachable,
        });
        destination
    }
}

/// The operands of a merge instruction.
fn merge_operands(labels: &[u32], control: &[u32]) -> Words {
    labels
        .iter()
        .chain(if control.is_empty() { &[0] } else { control })
        .copied()
        .collect()
}
