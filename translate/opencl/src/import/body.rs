//! The expressions of one function as ops.

use shale_flow as flow;
use shale_ir::builtin::DenseAttr;
use shale_ir::nesting::descend;
use shale_ir::{Block, Builder, InsertionPoint, Ir, Type, Value, Values};
use shale_opencl::{self as opencl, Scalar, Space};
use shale_translate_cfamily::Point;
use shale_translate_cfamily::control::{EmitStatements, choose, emit_actions, emit_body};

use super::Importer;
use crate::program::{Assignment, Definition, Initializer, Operation, Typed, Variable};
use crate::ty::Ty;

/// The type of the value that an expression of `ty` gives.
pub fn value_type(ir: &mut Ir, ty: Ty) -> Option<Type> {
    match ty.is_aggregate() {
        true => Some(ir.intern(opencl::PointerType)),
        false => (!ty.is_void()).then(|| ty.import(ir)),
    }
}

struct Emitter<'m, 'a, 'p, 'ir> {
    importer: &'m mut Importer<'a, 'p, 'ir>,
    entry: Block,
    locals: &'p [Variable<'a>],
    addresses: Vec<Option<Value>>,
    /// [`Operation::Old`] and [`Operation::New`].
    combining: Option<[Value; 2]>,
    depth: usize,
}

/// Fills `entry`, whose first arguments are the `parameters`.
pub(super) fn emit<'a, 'p>(
    importer: &mut Importer<'a, 'p, '_>,
    entry: Block,
    parameters: usize,
    definition: &'p Definition<'a>,
) {
    importer.builder.go_to_end(entry);
    let locals = &definition.locals[..];
    let mut emitter = Emitter {
        importer,
        entry,
        locals,
        addresses: vec![None; locals.len()],
        combining: None,
        depth: 0,
    };
    for (index, parameter) in locals[..parameters].iter().enumerate() {
        let argument = emitter.builder().arguments(entry)[index];
        if parameter.ty.is_aggregate() {
            emitter.addresses[index] = Some(argument);
        } else {
            let address = emitter.local(index);
            emitter.store(address, parameter.ty, argument);
        }
    }
    emit_body(&mut emitter, definition.body);
}

impl<'a, 'ir> EmitStatements<'ir> for Emitter<'_, 'a, '_, 'ir> {
    type Checked = Typed<'a>;

    fn builder(&mut self) -> &mut Builder<'ir> {
        &mut self.importer.builder
    }

    fn locate(&mut self, point: Point) {
        self.importer.locate(point);
    }

    fn effect(&mut self, node: Typed<'a>) {
        self.evaluate(node);
    }

    fn evaluate(&mut self, node: Typed<'a>) -> Option<Value> {
        self.depth += 1;
        let value = descend(self.depth, || self.dispatch(node));
        self.depth -= 1;
        value
    }
}

impl<'a, 'ir> Emitter<'_, 'a, '_, 'ir> {
    fn value(&mut self, node: Typed<'a>) -> Value {
        self.evaluate(node).expect("a checked operand is not void")
    }

    fn values(&mut self, nodes: &[Typed<'a>]) -> Values {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// The builder, with the location of `node`.
    fn at(&mut self, node: Typed<'a>) -> &mut Builder<'ir> {
        self.locate(node.point);
        self.builder()
    }

    fn dispatch(&mut self, node: Typed<'a>) -> Option<Value> {
        let ty = value_type(self.builder(), node.ty);
        match node.operation {
            Operation::Retype(inner) => self.evaluate(inner).filter(|_| ty.is_some()),
            Operation::Comma(first, second) => {
                self.effect(first);
                self.evaluate(second)
            }
            Operation::Conditional([condition, then, otherwise])
                if condition.ty.scalar().is_some() =>
            {
                let condition = self.value(condition);
                self.locate(node.point);
                choose(self, condition, ty, |emitter, truth| {
                    emitter.evaluate(if truth { then } else { otherwise })
                })
            }
            Operation::Block(actions, value) => {
                emit_actions(self, actions);
                self.evaluate(value?)
            }
            Operation::Deliver(value) => {
                let (source, entry) = (self.value(value), self.entry);
                let target = *self.at(node).arguments(entry).last()?;
                self.store(target, value.ty, source);
                None
            }
            Operation::Call(function, arguments) => self.call(node, function, arguments, ty),
            Operation::Builtin(function, rounding, arguments) => {
                let arguments = self.values(arguments);
                opencl::CallBuiltin::build(self.at(node), function, rounding, &arguments, ty).result
            }
            _ => Some(self.compute(node, ty?)),
        }
    }

    /// The operations that always give a value.
    fn compute(&mut self, node: Typed<'a>, ty: Type) -> Value {
        match node.operation {
            Operation::Constant(bits) => {
                let builder = self.builder();
                let value = if let [bits] = *bits {
                    builder.number(ty, bits)
                } else {
                    builder.intern(DenseAttr {
                        ty,
                        bits: bits.into(),
                    })
                };
                opencl::Constant::build(builder, value, ty).result
            }
            Operation::Null => opencl::Null::build(self.builder()).result,
            Operation::Sampler(mask) => {
                opencl::LiteralSampler::build(self.at(node), mask, ty).result
            }
            Operation::Local(index) => self.local(index),
            Operation::Global(index) => {
                let symbol = self.importer.global(index);
                opencl::AddressOf::build(self.builder(), symbol).result
            }
            Operation::At(address, _) => {
                let address = self.value(address);
                self.locate(node.point);
                self.load(address, node.ty)
            }
            Operation::Offset(base, index, _) if index.integer() == Some(0) => self.value(base),
            Operation::Offset(base, index, stride) => {
                let (base, index) = (self.value(base), self.value(index));
                opencl::Offset::build(self.at(node), base, index, stride).result
            }
            Operation::Cast(value) => {
                let value = self.value(value);
                opencl::Cast::build(self.at(node), value, ty).result
            }
            Operation::Construct(parts) => {
                let parts = self.values(parts);
                opencl::Construct::build(self.at(node), &parts, ty).result
            }
            Operation::Swizzle(whole, lanes) => {
                let whole = self.value(whole);
                self.swizzle(&[whole], lanes)
            }
            Operation::Unary(operator, value) => {
                let value = self.value(value);
                opencl::Unary::build(self.at(node), operator, value, ty).result
            }
            Operation::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                opencl::Binary::build(self.at(node), operator, left, right, ty).result
            }
            Operation::Conditional(operands) => {
                let [condition, then, otherwise] = operands.map(|operand| self.value(operand));
                opencl::Select::build(self.at(node), condition, then, otherwise, ty).result
            }
            Operation::Assign(assignment) => self.assign(node, assignment),
            Operation::Initialize(index, initializer) => self.initialize(node, index, initializer),
            operation => self
                .combining
                .expect("the other operations are in a compound assignment")
                [usize::from(matches!(operation, Operation::New))],
        }
    }

    /// A new variable. It stands at the start of the function, so that no jump can pass it.
    fn variable(&mut self, variable: Variable<'a>) -> Value {
        let name = variable.name.map(|name| self.importer.name(name));
        let start = InsertionPoint::start(&self.importer.builder, self.entry);
        let builder = &mut self.importer.builder.at(start);
        builder.location = self.importer.unit.location(builder, variable.point);
        let ty = variable.ty.import(builder);
        opencl::Variable::build(builder, name, ty).result
    }

    fn local(&mut self, index: usize) -> Value {
        let address = self.addresses[index].unwrap_or_else(|| self.variable(self.locals[index]));
        *self.addresses[index].insert(address)
    }

    fn load(&mut self, address: Value, ty: Ty<'a>) -> Value {
        if ty.is_aggregate() {
            return address;
        }
        let result = ty.import(self.builder());
        opencl::Load::build(
            self.builder(),
            address,
            ty.alignment(),
            ty.qualifiers.is_volatile,
            result,
        )
        .result
    }

    fn store(&mut self, address: Value, ty: Ty<'a>, value: Value) {
        let builder = self.builder();
        if ty.is_aggregate() {
            let copied = ty.import(builder);
            opencl::CopyMemory::build(builder, address, Some(value), copied, ty.alignment());
        } else {
            opencl::Store::build(
                builder,
                address,
                value,
                ty.alignment(),
                ty.qualifiers.is_volatile,
            );
        }
    }

    fn offset(&mut self, base: Value, bytes: u32) -> Value {
        if bytes == 0 {
            return base;
        }
        let builder = self.builder();
        let ty = Scalar::Int.times(1).ty(builder);
        let bytes = builder.integer(ty, bytes.into());
        let bytes = opencl::Constant::build(builder, bytes, ty).result;
        opencl::Offset::build(builder, base, bytes, 1).result
    }

    /// Picks from the lanes of `sources`. One past the end is any lane.
    fn swizzle(&mut self, sources: &[Value], lanes: &[u32]) -> Value {
        let builder = self.builder();
        let count: u32 = sources
            .iter()
            .map(|&source| builder.type_of(source).vector_length(builder).unwrap_or(1))
            .sum();
        let scalar = builder.type_of(sources[0]).scalar(builder);
        let ty = builder.vector_or_scalar(scalar, lanes.len() as u32);
        opencl::Swizzle::build(
            builder,
            sources,
            lanes.iter().map(|&lane| lane.min(count - 1)).collect(),
            ty,
        )
        .result
    }

    fn assign(&mut self, node: Typed<'a>, assignment: &Assignment<'a>) -> Value {
        let (whole, lanes) = match assignment.target.operation {
            Operation::Swizzle(whole, lanes) => (whole, Some(lanes)),
            _ => (assignment.target, None),
        };
        let Operation::At(address, _) = whole.operation else {
            unreachable!("only variables are assigned to")
        };
        let (mut new, address) = (self.value(assignment.value), self.value(address));
        let mut result = new;
        self.locate(node.point);
        if let Some(combined) = assignment.combined {
            let loaded = self.load(address, whole.ty);
            let old = lanes.map_or(loaded, |lanes| self.swizzle(&[loaded], lanes));
            self.combining = Some([old, new]);
            new = self.value(combined);
            result = if assignment.gives_old { old } else { new };
        }
        match lanes.zip(whole.ty.numeric()) {
            Some((lanes, vector)) => self.store_lanes(address, whole.ty, vector, lanes, new),
            // Either side of a copy may be the less aligned.
            None if whole.ty.is_aggregate() => {
                let alignment = whole.ty.alignment().min(assignment.value.ty.alignment());
                self.store(
                    address,
                    Ty {
                        forced_alignment: Some(alignment),
                        ..whole.ty
                    },
                    new,
                );
            }
            None => self.store(address, whole.ty, new),
        }
        result
    }

    /// Other work-items may be writing the other lanes, unless the vector is private.
    fn store_lanes(
        &mut self,
        address: Value,
        ty: Ty<'a>,
        vector: opencl::Numeric,
        lanes: &[u32],
        value: Value,
    ) {
        if ty.qualifiers.space == Some(Space::Private) {
            let pick = |lane| {
                lanes
                    .iter()
                    .position(|&written| written == lane)
                    .map_or(lane, |index| vector.lanes + index as u32)
            };
            let old = self.load(address, ty);
            let merged = self.swizzle(
                &[old, value],
                &(0..vector.lanes).map(pick).collect::<Vec<_>>(),
            );
            return self.store(address, ty, merged);
        }
        for (index, &lane) in (0..).zip(lanes).filter(|&(_, &lane)| lane < vector.lanes) {
            let offset = lane * vector.scalar.size();
            let (address, value) = (
                self.offset(address, offset),
                self.swizzle(&[value], &[index]),
            );
            self.store(address, ty.part(vector.scalar.into(), offset), value);
        }
    }

    fn initialize(&mut self, node: Typed<'a>, index: usize, initializer: Initializer<'a>) -> Value {
        let (address, whole) = (self.local(index), self.locals[index].ty);
        if initializer.has_gaps {
            let ty = whole.import(self.builder());
            opencl::CopyMemory::build(self.at(node), address, None, ty, whole.alignment());
        }
        for &(offset, part) in initializer.parts {
            if part.ty.is_aggregate() && matches!(part.operation, Operation::Null) {
                let (ty, address) = (part.ty.import(self.builder()), self.offset(address, offset));
                opencl::CopyMemory::build(
                    self.at(node),
                    address,
                    None,
                    ty,
                    whole.part(part.ty, offset).alignment(),
                );
                continue;
            }
            let (value, address) = (self.value(part), self.offset(address, offset));
            self.locate(node.point);
            let ty = if part.ty.is_aggregate() {
                part.ty
            } else {
                part.ty.unqualified()
            };
            self.store(address, whole.part(ty, offset), value);
        }
        address
    }

    fn call(
        &mut self,
        node: Typed<'a>,
        function: usize,
        arguments: &[Typed<'a>],
        ty: Option<Type>,
    ) -> Option<Value> {
        let temporary = |emitter: &mut Self, ty| {
            emitter.variable(Variable {
                point: node.point,
                name: None,
                ty,
            })
        };
        let mut values = Values::new();
        for argument in arguments {
            let mut value = self.value(argument);
            if argument.ty.is_aggregate() {
                let copy = temporary(self, argument.ty);
                self.store(copy, argument.ty, std::mem::replace(&mut value, copy));
            }
            values.push(value);
        }
        let delivered = node.ty.is_aggregate().then(|| temporary(self, node.ty));
        values.extend(delivered);
        let callee = self.importer.function(function, node.point);
        flow::Call::build(
            self.at(node),
            callee,
            &values,
            ty.filter(|_| delivered.is_none()),
        )
        .result
        .or(delivered)
    }
}
