//! Reads a function's blocks into nested regions, in one pass in structured order.
//!
//! A block belongs to the construct of the first block that branches to it, unless a header has
//! already declared it as its merge block or continue target. A block of the binary can be split
//! three ways: its phis end one construct, its instructions follow that construct's op, and its
//! branch starts the next construct.

use shale_ir::builtin::DictionaryAttr;
use shale_ir::nesting::REGION_LIMIT;
use shale_ir::{Block, Builder, InsertionPoint, Name, Op, Result, SmallVec, Values as ValueList};
use shale_spirv::ops::{Branch, BranchConditional, Func, Loop, Selection, Switch};
use shale_spirv::{Literals, Opcode};

use super::Audience;
use super::constructs::{Constructs, Part, Place};
use super::flow::{Flow, NodeId, selector_width};
use super::globals::Globals;
use super::values::{Locals, Values};
use crate::ENDS_SCOPE;
use crate::binary::Instruction;

/// Where a branch to a block of the binary goes.
#[derive(Clone, Copy)]
struct Target {
    block: Block,
    /// The place of `block`.
    place: Place,
    /// Whether `block` is the merge or the continue block of that place.
    is_exit: bool,
}

struct Body<'r, 'a> {
    values: Values<'r, 'a>,
    flow: &'r Flow<'a>,
    targets: Vec<Option<Target>>,
    /// The block whose branch was left out because the loop that it goes to comes next, and the
    /// arguments of that branch.
    entering: Option<(NodeId, ValueList)>,
    file: Name,
}

/// Makes the `spirv.func` of `at` where `builder` is.
pub fn read<'a>(
    globals: &mut Globals<'a>,
    locals: &mut Locals,
    builder: &mut Builder,
    name: Name,
    mut at: Instruction<'a>,
) -> Result<Op> {
    let (control, ty) = (at.enumerant()?, globals.take_type(builder, &mut at)?);
    let flow = Flow::new(globals, builder, &at)?;
    let is_parameter = |each: &&Instruction| each.opcode == Opcode::FunctionParameter;
    if flow.nodes.is_empty() {
        let parameters = flow.prologue.iter().filter(is_parameter);
        let dictionaries = parameters
            .map(|each| globals.dictionary(builder, each.result))
            .collect::<Result<Vec<_>>>()?;
        let empty = builder.intern(DictionaryAttr::default());
        let is_needed = dictionaries.iter().any(Option::is_some);
        let dictionaries = dictionaries
            .iter()
            .filter(|_| is_needed)
            .map(|each| each.unwrap_or(empty));
        return Ok(Func::build(builder, name, ty, control, dictionaries.collect()).op);
    }
    let function = Func::build(builder, name, ty, control, Vec::new());
    let (entry, file) = (
        builder.add_block(function.body),
        builder.name(globals.binary.file),
    );
    let builder = &mut builder.at(InsertionPoint::End(entry));
    let (extent, mut constructs) = (at.end..flow.end, Constructs::default());
    constructs.add(builder, function.op, Place::FUNCTION, [None; 2]);
    let mut values = Values {
        globals,
        locals,
        constructs,
        extent,
        place: Place::FUNCTION,
        is_reachable: true,
    };
    for each in flow.prologue.iter().filter(is_parameter) {
        let ty = values.globals.ty(builder, each, each.ty)?;
        let parameter = builder.add_argument(entry, ty);
        values.define(each.result, parameter);
        values.globals.annotate(builder, each.result, parameter)?;
    }
    for each in flow.prologue.iter().filter(|each| !is_parameter(each)) {
        values.instruction(builder, &mut each.clone())?;
    }
    let mut body = Body {
        values,
        flow: &flow,
        targets: vec![None; flow.nodes.len()],
        entering: None,
        file,
    };
    let order = flow.order();
    for (position, &node) in order.iter().enumerate() {
        body.block(builder, node, order.get(position + 1).copied())?;
    }
    body.values.constructs.finish(builder);
    Ok(function.op)
}

impl Body<'_, '_> {
    fn locate(&self, builder: &mut Builder, at: &Instruction) {
        builder.location = self.values.globals.binary.location(self.file, at.offset);
    }

    fn block(&mut self, builder: &mut Builder, id: NodeId, next: Option<NodeId>) -> Result<()> {
        let node = &self.flow.nodes[id];
        self.values.is_reachable = node.is_reachable;
        let mut phis = self.enter(builder, id);
        if let Some(merging) = node.merging.filter(|_| node.is_loop_header()) {
            phis = self.open_loop(builder, id, &merging, &phis)?;
        }
        if phis.len() != node.phis.len() {
            return Err(node
                .label
                .error("starts its function, so it cannot have an OpPhi"));
        }
        node.phis
            .iter()
            .zip(phis)
            .for_each(|(phi, value)| self.values.define(phi.result, value));
        for instruction in self
            .values
            .globals
            .binary
            .instructions(node.label.end, node.terminator.offset)
        {
            let at = &mut instruction?;
            self.locate(builder, at);
            self.values.instruction(builder, at)?;
        }
        self.locate(builder, &node.terminator);
        if let (Opcode::Branch, None, &[target]) =
            (node.terminator.opcode, node.merging, node.targets())
            && Some(target) == next
            && self.flow.nodes[target].is_loop_header()
            && self.targets[target].is_none()
        {
            self.entering = Some((id, self.arguments(builder, id, target)?));
            return Ok(());
        }
        let Some(terminator) = self.terminator(builder, id)? else {
            return Ok(());
        };
        self.values
            .globals
            .annotate(builder, node.label.result, terminator)?;
        if node.ends_scope && self.values.globals.audience == Audience::Shale {
            ENDS_SCOPE.set(builder, terminator, true);
        }
        Ok(())
    }

    /// Moves `builder` to where the block `id` goes, and returns the values of its phis there.
    fn enter(&mut self, builder: &mut Builder, id: NodeId) -> ValueList {
        let Some(Target {
            block,
            place,
            is_exit,
        }) = self.targets[id]
        else {
            return self
                .entering
                .as_ref()
                .map(|(_, arguments)| arguments.clone())
                .unwrap_or_default();
        };
        let construct = &self.values.constructs.all[place.construct];
        if place.part == Part::Merge {
            self.values.place = construct.place;
            builder.point = InsertionPoint::after(builder, construct.op);
            return builder.results(construct.op).into();
        }
        if !is_exit {
            builder.move_block(block, construct.region, construct.limit());
        }
        self.values.place = place;
        builder.go_to_end(block);
        builder.arguments(block)[..self.flow.nodes[id].phis.len()].into()
    }

    /// A block in no region, with an argument for each phi of the block `id`.
    fn new_block(&mut self, builder: &mut Builder, id: NodeId) -> Result<Block> {
        let block = builder.create_block();
        for phi in &self.flow.nodes[id].phis {
            let ty = self.values.globals.ty(builder, phi, phi.ty)?;
            let argument = builder.add_argument(block, ty);
            self.values
                .globals
                .annotate(builder, phi.result, argument)?;
        }
        Ok(block)
    }

    /// Makes the selection or the loop that the block `id` heads, with its first, continue and merge
    /// blocks, and moves `builder` into the first.
    fn open(&mut self, builder: &mut Builder, id: NodeId, merging: &Instruction) -> Result<()> {
        let declared = self.flow.nodes[id].declared();
        let is_taken = |&exit: &NodeId| self.targets[exit].is_some() && exit != id;
        if declared.iter().any(is_taken) || declared[0] == id || declared.get(1) == declared.first()
        {
            return Err(merging.error("names a block that belongs to another construct"));
        }
        let merge = self.new_block(builder, declared[0])?;
        let continuing = declared
            .get(1)
            .map(|&target| self.new_block(builder, target))
            .transpose()?;
        let control = Literals::optional(merging.rest).filter(|control| control[..] != [0]);
        let types = builder.types_of(builder.arguments(merge));
        let op = match continuing {
            Some(_) => Loop::build(builder, control, &types).op,
            None => Selection::build(builder, control, &types).op,
        };
        let construct =
            self.values
                .constructs
                .add(builder, op, self.values.place, [Some(merge), continuing]);
        if self.values.constructs.all[construct].depth + 4 > REGION_LIMIT {
            return Err(merging.error(format!("nests deeper than the limit of {REGION_LIMIT}")));
        }
        let region = builder.regions(op)[0];
        let entry = builder.add_block(region);
        let exits = [(merge, Part::Merge)]
            .into_iter()
            .chain(continuing.map(|block| (block, Part::Continue)));
        for (&exit, (block, part)) in declared.iter().zip(exits) {
            builder.move_block(block, region, Some(merge).filter(|&merge| merge != block));
            self.targets[exit] = Some(Target {
                block,
                place: Place { construct, part },
                is_exit: true,
            });
        }
        self.values.place = Place {
            construct,
            part: Part::Body,
        };
        builder.go_to_end(entry);
        Ok(())
    }

    /// Makes the loop that the block `id` heads, and moves `builder` into its header, whose
    /// arguments it returns.
    fn open_loop(
        &mut self,
        builder: &mut Builder,
        id: NodeId,
        merging: &Instruction,
        initial: &ValueList,
    ) -> Result<ValueList> {
        self.locate(builder, merging);
        self.open(builder, id, merging)?;
        let (header, place) = (self.new_block(builder, id)?, self.values.place);
        let construct = &self.values.constructs.all[place.construct];
        builder.move_block(header, construct.region, construct.limit());
        let entering = Branch::build(builder, (header, initial)).op;
        // A header that is its own continue target gets a continue block that only branches back.
        match construct
            .limit()
            .filter(|_| self.flow.nodes[id].declared()[1] == id)
        {
            Some(continuing) => {
                let arguments = ValueList::from(builder.arguments(continuing));
                arguments
                    .iter()
                    .for_each(|&argument| builder.set_dictionary(argument, None));
                Branch::build(
                    &mut builder.at(InsertionPoint::End(continuing)),
                    (header, &arguments),
                );
            }
            None => {
                self.targets[id] = Some(Target {
                    block: header,
                    place,
                    is_exit: false,
                })
            }
        }
        if let Some((source, _)) = self.entering.take() {
            self.values.globals.annotate(
                builder,
                self.flow.nodes[source].label.result,
                entering,
            )?;
        }
        builder.go_to_end(header);
        Ok(builder.arguments(header).into())
    }

    fn arguments(
        &mut self,
        builder: &mut Builder,
        source: NodeId,
        target: NodeId,
    ) -> Result<ValueList> {
        let user = &self.flow.nodes[source].terminator;
        self.flow
            .phi_operands(source, target)?
            .map(|id| self.values.value(builder, user, id))
            .collect()
    }

    fn target(&mut self, builder: &mut Builder, id: NodeId) -> Result<Target> {
        let target = match self.targets[id] {
            Some(target) => target,
            None => Target {
                block: self.new_block(builder, id)?,
                place: self.values.place,
                is_exit: false,
            },
        };
        Ok(*self.targets[id].insert(target))
    }

    fn terminator(&mut self, builder: &mut Builder, id: NodeId) -> Result<Option<Op>> {
        let node = &self.flow.nodes[id];
        let at = &mut node.terminator.clone();
        if node.targets().is_empty() && node.merging.is_none() {
            return self.values.instruction(builder, at);
        }
        let selects = matches!(at.opcode, Opcode::BranchConditional | Opcode::Switch);
        let selector = selects.then(|| self.values.take(builder, at)).transpose()?;
        let arguments = node
            .targets()
            .iter()
            .map(|&target| self.arguments(builder, id, target));
        let arguments = arguments.collect::<Result<SmallVec<[_; 2]>>>()?;
        if let Some(merging) = node.merging.filter(|_| !node.is_loop_header()) {
            self.open(builder, id, &merging)?;
        }
        let targets = node
            .targets()
            .iter()
            .map(|&target| self.target(builder, target));
        let targets = targets.collect::<Result<SmallVec<[_; 2]>>>()?;
        let edges: SmallVec<[_; 2]> = targets
            .iter()
            .zip(&arguments)
            .map(|(target, values)| (target.block, &values[..]))
            .collect();
        let op = match (at.opcode, selector, &edges[..]) {
            (Opcode::Branch, _, &[edge]) => Branch::build(builder, edge).op,
            (Opcode::BranchConditional, Some(condition), &[yes, no]) => {
                BranchConditional::build(
                    builder,
                    condition,
                    Literals::optional(&at.rest[2..]),
                    yes,
                    no,
                )
                .op
            }
            (Opcode::Switch, Some(selector), &[default, ref cases @ ..]) => {
                let width = selector_width(self.values.globals, builder, node.terminator)?;
                let case = |_| at.word().and_then(|_| at.number(width));
                let literals = cases.iter().map(case).collect::<Result<_>>()?;
                Switch::build(builder, selector, literals, default, cases).op
            }
            _ => return Err(at.error("cannot follow a merge instruction")),
        };
        let source = Some(self.values.place).filter(|_| node.is_reachable);
        for (&edge, target) in builder
            .edges(op)
            .iter()
            .zip(&targets)
            .filter(|(_, target)| target.is_exit)
        {
            self.values.constructs.add_edge(edge, source, target.place);
        }
        Ok(Some(op))
    }
}
