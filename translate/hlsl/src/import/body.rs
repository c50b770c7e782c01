//! The expressions of one function as ops, from left to right.

use shale_hlsl::{self as hlsl};
use shale_ir::builtin::SymbolRef;
use shale_ir::nesting::descend;
use shale_ir::{Block, Builder, InsertionPoint, Op, SmallVec, Value};
use shale_translate_cfamily::Point;
use shale_translate_cfamily::control::{self, EmitStatements};

use super::{Importer, Item, numbers};
use crate::Version;
use crate::program::{Definition, Function};
use crate::tree::{Category, Checked, Demand, Kind, Local};
use crate::ty::Ty;

pub(super) struct Emitter<'e, 'm, 'a> {
    pub module: &'e mut Importer<'m, 'a>,
    /// The function's own block, at whose start all its variables are declared.
    block: Block,
    last_variable: Option<Op>,
    /// What each local variable is, by its number.
    locals: Vec<Option<Slot>>,
}

/// What a local variable is in the IR.
#[derive(Clone, Copy)]
enum Slot {
    Value(Value),
    Place(Value),
}

impl<'m, 'a> EmitStatements<'m> for Emitter<'_, 'm, 'a> {
    type Checked = Checked<'a>;

    fn builder(&mut self) -> &mut Builder<'m> {
        &mut self.module.builder
    }

    fn locate(&mut self, point: Point) {
        self.module.locate(point);
    }

    fn effect(&mut self, node: Checked<'a>) {
        if node.value.is_none()
            && !matches!(
                node.kind,
                Kind::Local(_) | Kind::Global(_) | Kind::String(_)
            )
        {
            self.evaluate(node);
        }
    }

    fn evaluate(&mut self, node: Checked<'a>) -> Option<Value> {
        match node.value {
            Some(components) => {
                let ty = self.module.ty(node.ty);
                Some(hlsl::Constant::build(self.builder(), numbers(components), ty).result)
            }
            None if !matches!(node.kind, Kind::Assign(..) | Kind::Update { .. })
                && self.has_place(node) =>
            {
                let place = self.place(node);
                Some(self.load(place))
            }
            None => self.deeper(|emitter| emitter.compute(node)),
        }
    }
}

impl<'e, 'm, 'a> Emitter<'e, 'm, 'a> {
    pub fn new(module: &'e mut Importer<'m, 'a>, block: Block) -> Self {
        Self {
            module,
            block,
            last_variable: None,
            locals: Vec::new(),
        }
    }

    pub fn function_body(&mut self, function: &Function<'a>, definition: Definition<'a>) {
        for (position, local) in definition.parameters.iter().enumerate() {
            let argument = self.module.builder.arguments(self.block)[position];
            if function.is_place(position) {
                self.bind(local, Slot::Place(argument));
            } else {
                self.initialize(local, argument);
            }
        }
        control::emit_body(self, definition.body);
    }

    #[inline]
    fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.module.depth += 1;
        let result = descend(self.module.depth, || body(self));
        self.module.depth -= 1;
        result
    }

    /// The builder, at the location of `node`.
    pub fn at(&mut self, node: Checked<'a>) -> &mut Builder<'m> {
        self.locate(node.point);
        self.builder()
    }

    /// A new variable, for `local` or else as a temporary.
    pub fn variable(&mut self, ty: Ty<'a>, local: Option<&Local<'a>>) -> Value {
        let module = &mut *self.module;
        let (ty, name) = (
            module.place_type(ty),
            local.map(|local| module.builder.name(&module.unit.symbols[local.name])),
        );
        let point = match self.last_variable {
            Some(last) => InsertionPoint::after(&module.builder, last),
            None => InsertionPoint::start(&module.builder, self.block),
        };
        let mut builder = module.builder.at(point);
        if let Some(local) = local {
            builder.location = module.unit.location(builder.ir, local.point);
        }
        let variable = hlsl::Variable::build(
            &mut builder,
            name,
            local.is_some_and(|local| local.precise),
            ty,
        );
        self.last_variable = Some(variable.op);
        variable.place
    }

    /// A temporary that holds `value`.
    pub fn spill(&mut self, value: Value, ty: Ty<'a>) -> Value {
        let place = self.variable(ty, None);
        self.store(place, value);
        place
    }

    pub fn is_parameter(&self, local: &Local<'a>) -> bool {
        (local.index as usize) < self.module.builder.arguments(self.block).len()
    }

    fn slot(&self, local: &Local<'a>) -> Option<Slot> {
        self.locals.get(local.index as usize).copied().flatten()
    }

    fn bind(&mut self, local: &Local<'a>, slot: Slot) {
        let index = local.index as usize;
        self.locals.resize(self.locals.len().max(index + 1), None);
        self.locals[index] = Some(slot);
    }

    fn local_place(&mut self, local: &Local<'a>) -> Value {
        if let Some(Slot::Place(place)) = self.slot(local) {
            return place;
        }
        let place = self.variable(local.ty, Some(local));
        self.bind(local, Slot::Place(place));
        place
    }

    fn initialize(&mut self, local: &Local<'a>, value: Value) {
        if local.demand.get() == Demand::Value {
            self.bind(local, Slot::Value(value));
        } else {
            let place = self.local_place(local);
            self.locate(local.point);
            self.store(place, value);
        }
    }

    pub fn load(&mut self, place: Value) -> Value {
        let ty = hlsl::value_type(&self.module.builder, self.module.builder.type_of(place));
        hlsl::Load::build(self.builder(), place, ty).result
    }

    pub fn store(&mut self, place: Value, value: Value) {
        hlsl::Store::build(self.builder(), place, value);
    }

    /// `value`, which is a `from`, as a `to`.
    pub fn cast(&mut self, value: Value, from: Ty<'a>, to: Ty<'a>) -> Value {
        let ty = if from == to {
            return value;
        } else {
            self.module.ty(to)
        };
        if self.module.builder.type_of(value) == ty {
            value
        } else {
            hlsl::Cast::build(self.builder(), value, ty).result
        }
    }

    pub fn value(&mut self, node: Checked<'a>) -> Value {
        self.evaluate(node)
            .expect("the checker gives no operand the type 'void'")
    }

    fn values(&mut self, nodes: &[Checked<'a>]) -> SmallVec<[Value; 8]> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// Whether `node` names storage in the IR.
    fn has_place(&self, node: Checked<'a>) -> bool {
        node.category != Category::Value
            && node
                .local()
                .is_none_or(|local| !matches!(self.slot(local), Some(Slot::Value(_))))
    }

    /// The storage that `node` names, or else a temporary that holds its value.
    pub fn place(&mut self, node: Checked<'a>) -> Value {
        if self.has_place(node) {
            return self.narrow(node, true);
        }
        let value = self.value(node);
        self.spill(value, node.ty)
    }

    /// A variable, or a part of something: as a place or as a value.
    fn narrow(&mut self, node: Checked<'a>, is_place: bool) -> Value {
        let ty = if is_place {
            self.module.place_type(node.ty)
        } else {
            self.module.ty(node.ty)
        };
        let mut whole = |base| {
            if is_place {
                self.deeper(|emitter| emitter.narrow(base, true))
            } else {
                self.value(base)
            }
        };
        match node.kind {
            Kind::Member(base, field) => {
                let base = whole(base);
                hlsl::Member::build(self.at(node), base, field, ty).result
            }
            Kind::Swizzle(base, components) => {
                let base = whole(base);
                hlsl::Swizzle::build(self.at(node), base, components.to_vec(), ty).result
            }
            Kind::Index(base, index) => {
                let (whole, position) = (whole(base), self.value(index));
                self.check_bounds(base.ty, index);
                hlsl::Index::build(self.at(node), whole, position, ty).result
            }
            Kind::Element(resource, indices) => {
                let (resource, indices) = (self.value(resource), self.values(indices));
                hlsl::Element::build(self.at(node), resource, &indices, ty).place
            }
            Kind::Global(id) => {
                let symbol = self.module.symbol(if self.module.program[id].copied {
                    Item::Copy(id)
                } else {
                    Item::Global(id)
                });
                hlsl::AddressOf::build(self.at(node), SymbolRef(symbol), ty).place
            }
            Kind::Local(local) => match self.slot(local) {
                Some(Slot::Value(value)) => value,
                _ => {
                    self.locate(node.point);
                    let place = self.local_place(local);
                    if is_place { place } else { self.load(place) }
                }
            },
            Kind::Assign(..) | Kind::Update { .. } if is_place => self.assign(node).0,
            _ => self.value(node),
        }
    }

    /// A constant index is an error only in code that is reached. An array of one element may stand
    /// for a longer one.
    fn check_bounds(&mut self, array: Ty<'a>, index: Checked<'a>) {
        if let (Ty::Array(_, Some(length @ 2..)), Some(position)) = (array, index.number())
            && position.to_i64() >= length.into()
            && self.module.version > Version::Hlsl2016
        {
            self.module.unit.error(
                index.point,
                format!(
                    "index {} is out of the bounds of an array of {length}",
                    position.to_i64()
                ),
            );
        }
    }

    /// Evaluates a node that is neither a constant nor a place.
    fn compute(&mut self, node: Checked<'a>) -> Option<Value> {
        match node.kind {
            Kind::Nothing => None,
            Kind::Discard => {
                hlsl::Discard::build(self.at(node));
                None
            }
            Kind::Declare(local, initializer) => {
                match initializer {
                    // Each use of a constant is that constant.
                    Some(_) if local.value.is_some() && local.demand.get() == Demand::Value => {}
                    Some(initializer) => {
                        let value = self.value(initializer);
                        self.initialize(local, value);
                    }
                    None => _ = self.local_place(local),
                }
                None
            }
            Kind::Comma(first, second) => {
                self.effect(first);
                self.evaluate(second)
            }
            Kind::Choose([condition, then, otherwise]) => {
                let (condition, result) = (self.value(condition), self.module.result_type(node.ty));
                self.locate(node.point);
                control::choose(self, condition, result, |emitter, truth| {
                    emitter.evaluate(if truth { then } else { otherwise })
                })
            }
            Kind::Assign(..) | Kind::Update { .. } => Some(self.assign(node).1),
            Kind::Call(function, arguments) => self.call(node, function, arguments),
            Kind::Intrinsic(intrinsic, arguments) => self.intrinsic(node, intrinsic, arguments),
            _ => Some(self.operation(node)),
        }
    }

    /// Carries out an assignment, and returns its target and its value.
    fn assign(&mut self, node: Checked<'a>) -> (Value, Value) {
        match node.kind {
            Kind::Assign(target, value) => {
                let (value, place) = (self.value(value), self.place(target));
                self.locate(node.point);
                self.store(place, value);
                (place, self.as_stored(target, place, value))
            }
            Kind::Update {
                target,
                operator,
                operand,
                postfix,
            } => {
                let (right, place) = (self.value(operand), self.place(target));
                self.locate(node.point);
                let old = self.load(place);
                let left = self.cast(old, target.ty, operand.ty);
                let ty = self.module.ty(operand.ty);
                let new = hlsl::Binary::build(self.builder(), operator, left, right, ty).result;
                let new = self.cast(new, operand.ty, target.ty);
                self.store(place, new);
                (
                    place,
                    if postfix {
                        old
                    } else {
                        self.as_stored(target, place, new)
                    },
                )
            }
            _ => unreachable!("only assignments are passed"),
        }
    }

    /// What `place` holds once `value` is stored there: a bit-field keeps only some of the bits.
    fn as_stored(&mut self, target: Checked<'a>, place: Value, value: Value) -> Value {
        if self.module.program.is_bit_field(target) {
            self.load(place)
        } else {
            value
        }
    }

    /// Evaluates a node that is one op without side effects.
    fn operation(&mut self, node: Checked<'a>) -> Value {
        let ty = self.module.ty(node.ty);
        match node.kind {
            Kind::String(text) => {
                let text = self.builder().name(text);
                hlsl::StringLiteral::build(self.at(node), text, ty).result
            }
            Kind::Heap {
                index,
                samplers,
                coherent,
            } => {
                if let Ty::HeapElement(_) = node.ty {
                    self.module.unit.error(
                        node.point,
                        "an element of a descriptor heap must be assigned to a resource \
                         before it is used",
                    );
                }
                let index = self.value(index);
                hlsl::Heap::build(self.at(node), index, coherent, samplers, ty).result
            }
            Kind::Cast(operand) => {
                let value = self.value(operand);
                self.locate(node.point);
                self.cast(value, operand.ty, node.ty)
            }
            Kind::Construct(parts) => {
                let parts = self.values(parts);
                hlsl::Construct::build(self.at(node), &parts, ty).result
            }
            Kind::Unary(operator, operand) => {
                let value = self.value(operand);
                hlsl::Unary::build(self.at(node), operator, value, ty).result
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                hlsl::Binary::build(self.at(node), operator, left, right, ty).result
            }
            Kind::Select(operands) => {
                let [condition, then, otherwise] = operands.map(|operand| self.value(operand));
                hlsl::Conditional::build(self.at(node), condition, then, otherwise, ty).result
            }
            _ => self.narrow(node, false),
        }
    }
}
