//! Random programs of the kind that front ends emit: variables, calls, and every form of control flow.
//! Each ends, reads nothing undefined, and leaves its results in the variable `buffer`.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Block, Builder, Ir, Name, Op, Type, Value};
use shale_spirv::Opcode::{self, *};
use shale_spirv::grammar::{
    AddressingModel, Capability, ExecutionModel, LoopControl, MemoryModel, StorageClass, Version,
};
use shale_spirv::{build, constants, ops, types};

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 33) % u64::from(bound))
            as u32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}

struct Generator<'a> {
    builder: Builder<'a>,
    random: Random,
    vector: Type,
    /// The types that variables have.
    kinds: Vec<Type>,
    /// The pointers in scope.
    variables: Vec<Value>,
    /// The loop counters in scope, which are only read.
    counters: Vec<Value>,
    /// Each takes a number and a pointer to a vector, and returns a number.
    functions: Vec<Name>,
    /// Where `break` and `continue` go.
    exits: [Option<Block>; 2],
    may_return: bool,
}

/// A `spirv.module` made from `seed`.
pub fn program(ir: &mut Ir, seed: u64) -> Op {
    let mut builder = Builder::new(ir);
    let vce = ops::Vce {
        version: Version::new(1, 3),
        capabilities: vec![Capability::Shader],
        extensions: Vec::new(),
    };
    let (module, body) = ops::Module::create(
        &mut builder,
        AddressingModel::Logical,
        MemoryModel::GLSL450,
        vce,
    );
    let (vector, array) = (
        builder.vector_or_scalar(Type::I32, 4),
        types::array(&mut builder, Type::I32, 4, None),
    );
    let structure = types::tuple(&mut builder, &[Type::I32, vector, array]);
    let everything = types::array(&mut builder, structure, 4, None);
    builder.go_to_end(body);
    let globals = [
        ("buffer", everything, StorageClass::StorageBuffer),
        ("private", structure, StorageClass::Private),
    ]
    .map(|(name, ty, storage)| {
        let (name, pointer) = (
            builder.name(name),
            types::pointer(&mut builder, ty, storage),
        );
        let initial = (storage == StorageClass::Private).then(|| constants::zero(&mut builder, ty));
        ops::GlobalVariable::build(&mut builder, name, pointer, initial);
        (name, pointer)
    });
    let mut generator = Generator {
        builder,
        random: Random::new(seed),
        kinds: vec![Type::I32, Type::I32, vector, array, structure],
        variables: Vec::new(),
        counters: Vec::new(),
        functions: Vec::new(),
        exits: [None; 2],
        may_return: true,
        vector,
    };
    for name in ["first", "second", "main"] {
        generator.builder.go_to_end(body);
        generator.function(name, globals);
    }
    let builder = &mut generator.builder;
    builder.go_to_end(body);
    ops::EntryPoint::build(
        builder,
        ExecutionModel::GLCompute,
        SymbolRef(generator.functions[2]),
        generator.functions[2],
        Vec::new(),
        false,
    );
    module
}

impl Generator<'_> {
    fn function(&mut self, name: &str, globals: [(Name, Type); 2]) {
        let (symbol, pointer) = (
            self.builder.name(name),
            types::pointer(&mut self.builder, self.vector, StorageClass::Function),
        );
        self.may_return = name != "main";
        let parameters = if self.may_return {
            &[Type::I32, pointer][..]
        } else {
            &[]
        };
        let (_, entry) = ops::Func::create(
            &mut self.builder,
            symbol,
            parameters,
            self.may_return.then_some(Type::I32),
        );
        self.builder.go_to_end(entry);
        self.variables = globals
            .map(|(name, ty)| build::address_of(&mut self.builder, name, ty))
            .to_vec();
        self.counters = self
            .builder
            .arguments(entry)
            .iter()
            .copied()
            .take(1)
            .collect();
        self.variables.extend(self.builder.arguments(entry).get(1));
        (0..4).for_each(|_| _ = self.declare(None));
        (0..4).for_each(|_| self.statement(3));
        if self.may_return {
            self.leave();
        } else {
            (0..8).for_each(|_| self.assign(self.variables[0]));
            ops::Return::build(&mut self.builder);
        }
        self.functions.push(symbol);
    }

    fn declare(&mut self, ty: Option<Type>) -> Value {
        let ty = ty.unwrap_or_else(|| self.random.pick(&self.kinds));
        let (variable, initial) = (
            build::variable(&mut self.builder, ty).result,
            self.value(ty, 1),
        );
        build::store(&mut self.builder, variable, initial);
        self.variables.push(variable);
        variable
    }

    fn apply(&mut self, code: Opcode, ty: Type, operands: &[Value]) -> Value {
        build::value(&mut self.builder, code, ty, operands)
    }

    fn constant(&mut self, ty: Type, bits: u32) -> Value {
        build::splat(&mut self.builder, ty, bits.into())
    }

    fn masked(&mut self, ty: Type, depth: u32, mask: u32) -> Value {
        let operands = [self.value(ty, depth), self.constant(ty, mask)];
        self.apply(BitwiseAnd, ty, &operands)
    }

    /// A pointer to some part of `pointer`: to a `wanted` if it comes upon one, and otherwise to anything.
    fn place(&mut self, mut pointer: Value, wanted: Option<Type>, depth: u32) -> (Value, Type) {
        loop {
            let ty = types::pointee(&self.builder, self.builder.type_of(pointer)).unwrap();
            let stops = wanted.map_or(
                self.kinds.contains(&ty) && self.random.below(3) == 0,
                |wanted| ty == wanted,
            );
            let Some(count) = types::part_count(&self.builder, ty).filter(|_| !stops) else {
                return (pointer, ty);
            };
            let (fixed, is_dynamic) = (
                self.random.below(count),
                count == 4 && depth > 0 && self.random.below(8) == 0,
            );
            let index = if is_dynamic {
                self.masked(Type::I32, depth - 1, 3)
            } else {
                self.constant(Type::I32, fixed)
            };
            pointer = build::access_chain(&mut self.builder, pointer, &[index]);
        }
    }

    fn value(&mut self, ty: Type, depth: u32) -> Value {
        let (variable, is_number) = (
            self.random.pick(&self.variables),
            ty.scalar(&self.builder) == Type::I32,
        );
        let below = depth.saturating_sub(1);
        match self.random.below(if depth == 0 { 4 } else { 12 }) {
            0 if is_number => {
                let bits = self.random.pick(&[0, 0, 1, 1, 2, 3, 31, u32::MAX, 1 << 31]);
                return self.constant(ty, bits);
            }
            1 if ty == Type::I32 && !self.counters.is_empty() => {
                return self.random.pick(&self.counters);
            }
            1..=3 => match self.place(variable, Some(ty), depth) {
                (pointer, found) if found == ty => return build::load(&mut self.builder, pointer),
                _ => {}
            },
            4..=8 if is_number => return self.arithmetic(ty, below),
            9 | 10 if is_number => return self.swizzle(ty, below),
            11 if ty == Type::I32 && !self.functions.is_empty() => {
                let (callee, arguments) = (
                    self.random.pick(&self.functions),
                    [self.value(ty, below), self.declare(Some(self.vector))],
                );
                return ops::FunctionCall::build(
                    &mut self.builder,
                    SymbolRef(callee),
                    &arguments,
                    Some(ty),
                )
                .result
                .unwrap();
            }
            _ => {}
        }
        let Some(count) = types::part_count(&self.builder, ty) else {
            return self.value(ty, 0);
        };
        let parts: Vec<Value> = (0..count)
            .map(|index| self.value(types::part(&self.builder, ty, index).unwrap(), below))
            .collect();
        self.apply(CompositeConstruct, ty, &parts)
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> Value {
        let left = self.value(ty, depth);
        let code = self.random.pick(&[
            IAdd,
            IAdd,
            ISub,
            IMul,
            UDiv,
            UMod,
            SNegate,
            Not,
            BitwiseAnd,
            BitwiseOr,
            BitwiseXor,
            ShiftLeftLogical,
            ShiftRightArithmetic,
            GlUMin,
            GlSMax,
            Select,
        ]);
        let operands = match code {
            SNegate | Not => vec![left],
            ShiftLeftLogical | ShiftRightArithmetic => vec![left, self.masked(ty, depth, 31)],
            UDiv | UMod => {
                let odd = [self.value(ty, depth), self.constant(ty, 1)];
                vec![left, self.apply(BitwiseOr, ty, &odd)]
            }
            Select if ty == Type::I32 => vec![self.condition(depth), left, self.value(ty, depth)],
            Select => return left,
            _ => vec![left, self.value(ty, depth)],
        };
        self.apply(code, ty, &operands)
    }

    fn swizzle(&mut self, ty: Type, depth: u32) -> Value {
        let (first, index) = (self.value(self.vector, depth), self.random.below(4));
        if ty == Type::I32 {
            build::extract(&mut self.builder, first, &[index])
        } else if self.random.below(2) == 0 {
            let part = self.value(Type::I32, depth);
            build::insert(&mut self.builder, part, first, &[index])
        } else {
            let (second, components) = (
                self.value(ty, depth),
                [(); 4].map(|()| self.random.below(8)),
            );
            build::shuffle(&mut self.builder, first, second, &components)
        }
    }

    fn float(&mut self, depth: u32) -> Value {
        let code = self
            .random
            .pick(&[ConvertSToF, FAdd, FSub, FMul, FNegate][..if depth == 0 { 1 } else { 5 }]);
        let operands = match code {
            ConvertSToF => vec![self.value(Type::I32, 0)],
            FNegate => vec![self.float(depth - 1)],
            _ => vec![self.float(depth - 1), self.float(depth - 1)],
        };
        self.apply(code, Type::F32, &operands)
    }

    fn condition(&mut self, depth: u32) -> Value {
        let codes = [
            IEqual,
            INotEqual,
            ULessThan,
            SGreaterThan,
            FOrdLessThan,
            LogicalNot,
            LogicalAnd,
            LogicalOr,
        ];
        let code = self.random.pick(&codes[..if depth == 0 { 5 } else { 8 }]);
        let operands = match code {
            LogicalNot => vec![self.condition(depth - 1)],
            LogicalAnd | LogicalOr => vec![self.condition(depth - 1), self.condition(depth - 1)],
            FOrdLessThan => vec![self.float(depth + 1), self.float(depth)],
            _ => vec![self.value(Type::I32, depth), self.value(Type::I32, 0)],
        };
        self.apply(code, Type::I1, &operands)
    }

    fn assign(&mut self, variable: Value) {
        let (pointer, ty) = self.place(variable, None, 1);
        let value = self.value(ty, 2);
        build::store(&mut self.builder, pointer, value);
    }

    fn statement(&mut self, depth: u32) {
        match self.random.below(if depth == 0 { 4 } else { 9 }) {
            0 => _ = self.declare(None),
            4..=5 => self.selection(depth - 1),
            6 => self.switch(depth - 1),
            7..=8 => self.repeat(depth - 1),
            _ => {
                let variable = self.random.pick(&self.variables);
                self.assign(variable);
            }
        }
    }

    fn leave(&mut self) {
        let value = self.value(Type::I32, 1);
        ops::ReturnValue::build(&mut self.builder, value);
    }

    /// Fills `block`, which usually goes on to `next`.
    fn body(&mut self, block: Block, next: Block, depth: u32) {
        let (point, scope) = (self.builder.point, self.variables.len());
        self.builder.go_to_end(block);
        (0..self.random.below(3)).for_each(|_| self.statement(depth));
        match self.random.below(10) as usize {
            2 if self.may_return => self.leave(),
            roll => {
                _ = ops::Branch::build(
                    &mut self.builder,
                    (self.exits.get(roll).copied().flatten().unwrap_or(next), &[]),
                )
            }
        }
        self.variables.truncate(scope);
        self.builder.point = point;
    }

    fn selection(&mut self, depth: u32) {
        let condition = self.condition(1);
        let (_, [header, merge]) = ops::Selection::create(&mut self.builder, &[], &[]);
        let no = if self.random.below(2) == 0 {
            merge
        } else {
            self.builder.add_block_after(header)
        };
        let yes = self.builder.add_block_after(header);
        ops::BranchConditional::build(
            &mut Builder::at_end(&mut self.builder, header),
            condition,
            None,
            (yes, &[]),
            (no, &[]),
        );
        for arm in [yes, no].into_iter().filter(|&arm| arm != merge) {
            self.body(arm, merge, depth);
        }
    }

    fn switch(&mut self, depth: u32) {
        let selector = self.masked(Type::I32, 0, 3);
        let (_, [header, merge]) = ops::Selection::create(&mut self.builder, &[], &[]);
        let [default, second, first] = [(); 3].map(|()| self.builder.add_block_after(header));
        let cases = [(first, &[][..]), (second, &[])];
        ops::Switch::build(
            &mut Builder::at_end(&mut self.builder, header),
            selector,
            vec![0, 1],
            (default, &[]),
            &cases,
        );
        let (outer, after_first) = (
            self.exits[0].replace(merge),
            self.random.pick(&[second, merge]),
        );
        for (case, next) in [(first, after_first), (second, merge), (default, merge)] {
            self.body(case, next, depth);
        }
        self.exits[0] = outer;
    }

    fn repeat(&mut self, depth: u32) {
        let (fixed, control) = (
            self.random.below(4),
            self.random.pick(&[LoopControl::NONE, LoopControl::UNROLL]),
        );
        let count = if self.random.below(3) == 0 {
            self.masked(Type::I32, 0, 3)
        } else {
            self.constant(Type::I32, fixed)
        };
        let [zero, one] = [0, 1].map(|bits| self.constant(Type::I32, bits));
        let (_, blocks) = ops::Loop::create(&mut self.builder, &[control.0], &[zero], &[]);
        let (point, counter, body) = (
            self.builder.point,
            self.builder.arguments(blocks.header)[0],
            self.builder.add_block_after(blocks.header),
        );
        let tests_first = self.random.below(4) > 0;
        self.builder.go_to_end(blocks.continuing);
        let next = [self.apply(IAdd, Type::I32, &[counter, one])];
        let [onward, back] = [
            (blocks.header, body, &[][..]),
            (blocks.continuing, blocks.header, &next),
        ];
        let ((from, to, arguments), (jump_from, jump_to, jump_arguments)) = if tests_first {
            (onward, back)
        } else {
            (back, onward)
        };
        ops::Branch::build(
            &mut Builder::at_end(&mut self.builder, jump_from),
            (jump_to, jump_arguments),
        );
        self.builder.go_to_end(from);
        let goes_on = self.apply(ULessThan, Type::I1, &[counter, count]);
        ops::BranchConditional::build(
            &mut self.builder,
            goes_on,
            None,
            (to, arguments),
            (blocks.merge, &[]),
        );
        self.builder.point = point;
        let outer = std::mem::replace(
            &mut self.exits,
            [Some(blocks.merge), Some(blocks.continuing)],
        );
        self.counters.push(counter);
        self.body(body, blocks.continuing, depth);
        self.counters.pop();
        self.exits = outer;
    }
}
