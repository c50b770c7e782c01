//! Lowers the `flow` dialect to SPIR-V's functions, selections and loops.
//!
//! It runs after a language's own lowering, which has given every value its SPIR-V type, so HLSL and
//! OpenCL C share it. Blocks are moved into the new constructs, never copied.

use rustc_hash::FxHashMap;
use shale_flow::{self as flow, BranchHint, Inlining, LoopHint};
use shale_ir::builtin::{FunctionType, IntegerType};
use shale_ir::conversion::{Conversion, Converter, Legality, convert};
use shale_ir::pass::PassInfo;
use shale_ir::{Block, Diagnostic, InsertionPoint, Op, Region, Result, Type, View};
use shale_spirv::grammar::{FunctionControl, LoopControl, SelectionControl};
use shale_spirv::{decorations, ops};

/// The passes of this crate.
pub static PASSES: &[&PassInfo] = &[&CONVERT_FLOW_TO_SPIRV];

/// `convert-flow-to-spirv`.
pub static CONVERT_FLOW_TO_SPIRV: PassInfo = PassInfo {
    name: "convert-flow-to-spirv",
    doc: "Lowers functions, `if`, loops and `switch` to structured SPIR-V.\n\n\
          Their values must have SPIR-V types already.",
    options: &[],
    run: |context, root| {
        convert(
            &mut Lowering {
                converter: Converter::new(context.ir),
                exits: FxHashMap::default(),
            },
            root,
        )
    },
};

/// Where the terminators of one block go.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// For `flow.yield`, and for a `flow.condition` that holds. At the end of a function it is `None`.
    next: Option<Block>,
    /// For `flow.break`, and for a `flow.condition` that does not hold.
    breaking: Option<Block>,
    continuing: Option<Block>,
    /// The type that the function returns.
    result: Option<Type>,
}

struct Lowering<'ir> {
    converter: Converter<'ir>,
    exits: FxHashMap<Block, Exits>,
}

impl<'ir> Conversion<'ir> for Lowering<'ir> {
    fn converter(&mut self) -> &mut Converter<'ir> {
        &mut self.converter
    }

    fn legality(&self, op: Op) -> Legality {
        if std::ptr::eq(self.converter.info(op).dialect, &flow::DIALECT) {
            Legality::Illegal
        } else {
            Legality::Legal
        }
    }

    fn rewrite(&mut self, op: Op) -> Result<()> {
        let ir = &self.converter;
        if let Some(function) = ir.get(op) {
            self.function(function);
            return Ok(());
        }
        // A switch takes its cases apart itself, so the block that lists them has no exits.
        let Some(&exits) = ir.block_of(op).and_then(|block| self.exits.get(&block)) else {
            let is_listed = ir
                .parent(op)
                .is_some_and(|parent| ir.is::<flow::Switch>(parent));
            return if is_listed {
                Ok(())
            } else {
                Err(ir.op_error(op, "must be in a 'flow.func'"))
            };
        };
        if let Some(call) = ir.get(op) {
            self.call(call);
            Ok(())
        } else if let Some(branch) = ir.get(op) {
            self.branch(branch, exits);
            Ok(())
        } else if let Some(repeat) = ir.get(op) {
            self.repeat(repeat, exits);
            Ok(())
        } else if let Some(switch) = ir.get(op) {
            self.switch(switch, exits)
        } else {
            self.terminator(op, exits)
        }
    }
}

fn selection_control(hint: Option<BranchHint>) -> Option<u32> {
    hint.map(|hint| match hint {
        BranchHint::Flatten => SelectionControl::FLATTEN.0,
        BranchHint::Branch => SelectionControl::DONT_FLATTEN.0,
    })
}

impl Lowering<'_> {
    /// Moves the block of `region`, if it has one, to just before `before`, and returns it.
    fn adopt(&mut self, region: Region, before: Block, exits: Exits) -> Option<Block> {
        let (block, target) = (
            self.converter.first_block(region)?,
            self.converter.region_of(before)?,
        );
        self.converter.move_block(block, target, Some(before));
        self.exits.insert(block, exits);
        Some(block)
    }

    fn jump(&mut self, from: Block, to: Block) {
        ops::Branch::build(&mut self.converter.at(InsertionPoint::End(from)), (to, &[]));
    }

    fn function(&mut self, function: View<flow::Func>) {
        let ir = &mut self.converter;
        let control = function
            .inlining
            .map_or(FunctionControl::NONE, |inlining| match inlining {
                Inlining::Always => FunctionControl::INLINE,
                Inlining::Never => FunctionControl::DONT_INLINE,
            });
        let new = ops::Func::build(
            ir,
            function.sym_name,
            function.function_type,
            control,
            Vec::new(),
        );
        let dictionary = ir.dictionary(function.op);
        ir.set_dictionary(new.op, dictionary);
        if function.name != function.sym_name {
            decorations::NAME.set(ir, new.op, function.name);
        }
        let result = function
            .function_type
            .get::<FunctionType>(ir)
            .and_then(|ty| ty.results.first().copied());
        self.exits.extend(ir.first_block(function.body).map(|body| {
            (
                body,
                Exits {
                    result,
                    ..Exits::default()
                },
            )
        }));
        ir.move_blocks(function.body, new.body, None);
    }

    fn call(&mut self, call: View<flow::Call>) {
        let ir = &mut self.converter;
        let (arguments, ty) = (
            ir.values(&call.arguments),
            call.result.map(|result| ir.type_of(result)),
        );
        let new = ops::FunctionCall::build(ir, call.callee, &arguments, ty);
        if let Some((old, new)) = call.result.zip(new.result) {
            ir.replace(old, new);
        }
    }

    fn branch(&mut self, branch: View<flow::If>, exits: Exits) {
        let ir = &mut self.converter;
        let ty = branch.result.map(|result| ir.type_of(result));
        let (selection, [header, merge]) =
            ops::Selection::create(ir, selection_control(branch.hint).as_slice(), ty.as_slice());
        if let Some(result) = branch.result {
            ir.replace(result, selection.results[0]);
        }
        let exits = Exits {
            next: Some(merge),
            ..exits
        };
        let [then, otherwise] = [branch.then, branch.otherwise]
            .map(|side| self.adopt(side, merge, exits).unwrap_or(merge));
        let ir = &mut self.converter;

        let condition = ir.value(branch.condition);
        let header = &mut ir.at(InsertionPoint::End(header));
        ops::BranchConditional::build(header, condition, None, (then, &[]), (otherwise, &[]));
    }

    fn repeat(&mut self, repeat: View<flow::Loop>, exits: Exits) {
        let control = repeat.hint.map(|hint| match hint {
            LoopHint::Unroll => LoopControl::UNROLL.0,
            LoopHint::Keep => LoopControl::DONT_UNROLL.0,
        });
        let (_, blocks) = ops::Loop::create(&mut self.converter, control.as_slice(), &[], &[]);
        let leading_to = |next| Exits {
            next: Some(next),
            breaking: Some(blocks.merge),
            continuing: None,
            ..exits
        };
        let step = self.adopt(repeat.step, blocks.merge, leading_to(blocks.header));
        match step {
            Some(_) => self.converter.erase_block(blocks.continuing),
            None => self.jump(blocks.continuing, blocks.header),
        }
        let continuing = step.unwrap_or(blocks.continuing);
        let in_body = Exits {
            continuing: Some(continuing),
            ..leading_to(continuing)
        };
        let body = self
            .adopt(repeat.body, continuing, in_body)
            .unwrap_or(continuing);
        let head = self
            .adopt(repeat.head, body, leading_to(body))
            .unwrap_or(body);
        self.jump(blocks.header, head);
    }

    fn switch(&mut self, switch: View<flow::Switch>, exits: Exits) -> Result<()> {
        let ir = &mut self.converter;
        let selector = ir.value(switch.selector);
        let ty = ir.type_of(selector).get::<IntegerType>(ir).copied();
        let ty = ty.ok_or_else(|| ir.op_error(switch.op, "needs an integer selector"))?;
        let (_, [header, merge]) =
            ops::Selection::create(ir, selection_control(switch.hint).as_slice(), &[]);
        let cases: Vec<View<flow::Case>> =
            ir.children(switch.op).filter_map(|op| ir.get(op)).collect();
        let (mut next, mut default, mut labels) = (merge, merge, Vec::new());
        for case in cases.iter().rev() {
            let exits = Exits {
                next: Some(next),
                breaking: Some(merge),
                ..exits
            };
            next = self.adopt(case.body, next, exits).unwrap_or(next);
            default = if case.default { next } else { default };
            labels.extend(
                case.values
                    .iter()
                    .rev()
                    .map(|&value| (ty.truncate(value as u64), (next, &[][..]))),
            );
        }
        let (literals, targets): (Vec<_>, Vec<_>) = labels.into_iter().rev().unzip();
        let header = &mut self.converter.at(InsertionPoint::End(header));
        ops::Switch::build(header, selector, literals, (default, &[]), &targets);
        Ok(())
    }

    fn terminator(&mut self, op: Op, exits: Exits) -> Result<()> {
        let ir = &mut self.converter;
        let values = ir.values(ir.operands(op));
        let misplaced =
            || Diagnostic::error(format!("'{}' has nowhere to go from here", ir.op_name(op)));
        if ir.is::<flow::Return>(op) || ir.is::<flow::Yield>(op) && exits.next.is_none() {
            match values
                .first()
                .copied()
                .or_else(|| exits.result.map(|ty| ops::Undef::build(ir, ty).result))
            {
                Some(value) => ops::ReturnValue::build(ir, value).op,
                None => ops::Return::build(ir).op,
            };
        } else if ir.is::<flow::Condition>(op) {
            let (next, breaking) = exits.next.zip(exits.breaking).ok_or_else(misplaced)?;
            ops::BranchConditional::build(ir, values[0], None, (next, &[]), (breaking, &[]));
        } else {
            let kinds = [
                (ir.is::<flow::Yield>(op), exits.next),
                (ir.is::<flow::Break>(op), exits.breaking),
                (ir.is::<flow::Continue>(op), exits.continuing),
            ];
            let target = kinds
                .into_iter()
                .find_map(|(is_it, target)| target.filter(|_| is_it))
                .ok_or_else(misplaced)?;
            ops::Branch::build(ir, (target, &values));
        }
        Ok(())
    }
}
