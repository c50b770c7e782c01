//! Writes SPIR-V instructions in terms of HLSL's numbers, and spares those whose result is at hand.
//!
//! A vector of one component is a scalar, and a matrix of one row or column is a vector. Any other
//! matrix is a SPIR-V matrix whose columns are its rows, or an array of its rows if it is not of
//! floats.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use shale_hlsl::{Class, Number, Numeric, Scalar, Shape};
use shale_ir::builtin::FloatType;
use shale_ir::conversion::Converter;
use shale_ir::{
    Attribute, Block, Builder, InsertionPoint, Ir, Name, SmallVec, Type, Value, Values,
};
use shale_spirv::{Opcode, build, constants, ops, types};

/// The rows of a shape that is stored as several vectors, and the length of each vector.
pub fn rows_of(shape: Shape) -> (Option<u32>, u32) {
    match shape {
        Shape::Matrix(rows @ 2.., columns @ 2..) => (Some(rows.into()), columns.into()),
        _ => (None, shape.count()),
    }
}

/// A variable of the SPIR-V module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalVariable {
    pub op: shale_ir::Op,
    pub symbol: Name,
    /// The type of its address.
    pub pointer: Type,
}

/// A [`Converter`] that builds the inside of one function at a time.
pub struct Emitter<'ir> {
    converter: Converter<'ir>,
    numeric_types: FxHashMap<Numeric, Type>,
    /// The first block of the function, which starts with its constants and addresses.
    entry: Option<Block>,
    constants: FxHashMap<Attribute, Value>,
    addresses: FxHashMap<Name, Value>,
    copies: FxHashMap<Value, Value>,
}

impl<'ir> Emitter<'ir> {
    pub fn new(ir: &'ir mut Ir) -> Self {
        Self {
            converter: Converter::new(ir),
            numeric_types: FxHashMap::default(),
            entry: None,
            constants: FxHashMap::default(),
            addresses: FxHashMap::default(),
            copies: FxHashMap::default(),
        }
    }

    /// Starts on the function whose first block is `entry`.
    pub fn enter_function(&mut self, entry: Block) {
        self.entry = Some(entry);
        (self.constants, self.addresses) = Default::default();
    }

    fn at_entry(&mut self) -> Builder<'_> {
        let point = self
            .entry
            .map_or(self.point, |entry| InsertionPoint::start(self, entry));
        self.at(point)
    }

    /// The SPIR-V type of `numeric`.
    pub fn numeric_type(&mut self, numeric: Numeric) -> Type {
        if let Some(&known) = self.numeric_types.get(&numeric) {
            return known;
        }
        let (scalar, bits) = (numeric.scalar, numeric.scalar.bits());
        let component = match FloatType::ieee(bits).filter(|_| scalar.is_float()) {
            Some(float) => self.intern(float),
            None if scalar == Scalar::Bool => Type::I1,
            None => types::integer(self, bits, scalar.class() == Class::Signed),
        };
        let (rows, length) = rows_of(numeric.shape);
        let row = self.vector_or_scalar(component, length);
        let ty = match rows {
            None => row,
            Some(columns) if scalar.is_float() => self.intern(types::MatrixType {
                columns,
                column: row,
            }),
            Some(rows) => types::array(self, row, rows, None),
        };
        self.numeric_types.insert(numeric, ty);
        ty
    }

    /// The SPIR-V type of `length` of `scalar`.
    pub fn vector_type(&mut self, scalar: Scalar, length: u32) -> Type {
        self.numeric_type(Numeric {
            scalar,
            shape: Shape::of_length(length),
        })
    }

    /// `number`, converted to `scalar`, as a constant.
    pub fn scalar_constant(&mut self, scalar: Scalar, number: Number) -> Attribute {
        let ty = self.vector_type(scalar, 1);
        match scalar.class() {
            Class::Bool => Attribute::boolean(number.to_f64() != 0.0),
            Class::Float => self.float(ty, number.to_f64()),
            _ => self.integer(ty, number.to_i64() as u64),
        }
    }

    /// The value of a constant.
    pub fn constant(&mut self, constant: Attribute) -> Value {
        if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let value = build::constant(&mut self.at_entry(), constant);
        self.constants.insert(constant, value);
        value
    }

    /// A `uint` constant.
    pub fn uint(&mut self, value: u32) -> Value {
        let constant = self.integer(Type::I32, value.into());
        self.constant(constant)
    }

    /// The constant of type `numeric` whose components are all `number`.
    pub fn number(&mut self, numeric: Numeric, number: Number) -> Value {
        let scalar = self.scalar_constant(numeric.scalar, number);
        let scalar = self.constant(scalar);
        self.splat(numeric, scalar)
    }

    /// Zero of the SPIR-V type `ty`.
    pub fn zero(&mut self, ty: Type) -> Value {
        let zero = constants::zero(self, ty);
        self.constant(zero)
    }

    /// Any value of the SPIR-V type `ty`.
    pub fn undefined(&mut self, ty: Type) -> Value {
        ops::Undef::build(self, ty).result
    }

    /// A pointer to `variable`.
    pub fn address(&mut self, variable: GlobalVariable) -> Value {
        if let Some(&known) = self.addresses.get(&variable.symbol) {
            return known;
        }
        let address = build::address_of(&mut self.at_entry(), variable.symbol, variable.pointer);
        self.addresses.insert(variable.symbol, address);
        address
    }

    /// An instruction that has a result and no literals.
    pub fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        build::value(self, opcode, ty, operands)
    }

    /// A pointer to a new variable that holds `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let pointer = build::variable(self, ty).result;
        build::store(self, pointer, value);
        pointer
    }

    /// A pointer to a variable that holds `value` and is never written again. It is filled once,
    /// where `value` is defined, however often it is read.
    pub fn read_only_copy(&mut self, value: Value) -> Value {
        if let Some(&known) = self.copies.get(&value) {
            return known;
        }
        let defined = match (self.definition(value), self.defining_block(value)) {
            (Some(op), _) => InsertionPoint::after(self, op),
            (None, Some(block)) => InsertionPoint::start(self, block),
            (None, None) => self.point,
        };
        let here = std::mem::replace(&mut self.point, defined);
        let copy = self.spill(value);
        self.point = here;
        self.copies.insert(value, copy);
        copy
    }

    /// Part `index` of a composite.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        if let Some(part) =
            constants::of(self, composite).and_then(|whole| constants::part(self, whole, index))
        {
            return self.constant(part);
        }
        let construct = self
            .definition(composite)
            .filter(|&op| self.is::<ops::CompositeConstruct>(op));
        match construct.map(|op| self.operands(op)) {
            Some(parts)
                if types::part_count(self, self.type_of(composite)) == Some(parts.len() as u32) =>
            {
                parts[index as usize]
            }
            _ => build::extract(self, composite, &[index]),
        }
    }

    /// The composite of type `ty` that `parts` make up. A scalar or a vector may be its only part.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if let &[whole] = parts
            && self.type_of(whole) == ty
        {
            return whole;
        }
        let known: Option<SmallVec<[Attribute; 4]>> = parts
            .iter()
            .map(|&part| constants::of(self, part))
            .collect();
        match known.filter(|known| types::part_count(self, ty) == Some(known.len() as u32)) {
            Some(known) => {
                let constant = constants::composite(self, ty, &known);
                self.constant(constant)
            }
            None => self.emit(Opcode::CompositeConstruct, ty, parts),
        }
    }

    /// Some components of a scalar or a vector.
    pub fn swizzle(&mut self, vector: Value, components: &[u32]) -> Value {
        let ty = self.type_of(vector);
        let length = ty.vector_length(self);
        if components.iter().copied().eq(0..length.unwrap_or(1)) {
            return vector;
        }
        if length.is_some() && components.len() > 1 && constants::of(self, vector).is_none() {
            return build::shuffle(self, vector, vector, components);
        }
        let pick = |&index: &u32| {
            if length.is_some() {
                self.extract(vector, index)
            } else {
                vector
            }
        };
        let parts: Values = components.iter().map(pick).collect();
        let scalar = ty.scalar(self);
        let ty = self.vector_or_scalar(scalar, parts.len() as u32);
        self.construct(ty, &parts)
    }

    /// Component `position` of a value of `shape`, counted row by row.
    pub fn component(&mut self, value: Value, shape: Shape, position: u32) -> Value {
        match rows_of(shape) {
            (None, _) => self.swizzle(value, &[position]),
            (Some(_), length) => {
                build::extract(self, value, &[position / length, position % length])
            }
        }
    }

    /// The value of type `numeric` that has these `components`, row by row.
    pub fn assemble(&mut self, numeric: Numeric, components: &[Value]) -> Value {
        let (_, length) = rows_of(numeric.shape);
        let (row, ty) = (
            self.vector_type(numeric.scalar, length),
            self.numeric_type(numeric),
        );
        let rows: Values = components
            .chunks(length as usize)
            .map(|parts| self.construct(row, parts))
            .collect();
        self.construct(ty, &rows)
    }

    /// The value of type `numeric` whose components are all `scalar`.
    pub fn splat(&mut self, numeric: Numeric, scalar: Value) -> Value {
        let (rows, length) = rows_of(numeric.shape);
        let (row, ty) = (
            self.vector_type(numeric.scalar, length),
            self.numeric_type(numeric),
        );
        let row = self.construct(row, &[scalar; 4][..length as usize]);
        self.construct(ty, &[row; 4][..rows.unwrap_or(1) as usize])
    }

    /// Computes a `result` from `operands` of its shape, with instructions that take no matrix.
    /// `each` gets the type of a row of the result and the matching rows of the operands.
    pub fn by_rows(
        &mut self,
        result: Numeric,
        operands: &[Value],
        mut each: impl FnMut(&mut Self, Numeric, &[Value]) -> Value,
    ) -> Value {
        let (Some(rows), length) = rows_of(result.shape) else {
            return each(self, result, operands);
        };
        let row = |index| {
            let parts: Values = operands
                .iter()
                .map(|&operand| self.extract(operand, index))
                .collect();
            each(self, result.with_shape(Shape::of_length(length)), &parts)
        };
        let rows: Values = (0..rows).map(row).collect();
        let ty = self.numeric_type(result);
        self.construct(ty, &rows)
    }

    /// Applies `opcode` to `operands` of the shape of `result`, row by row if that is a matrix.
    pub fn map(&mut self, opcode: Opcode, result: Numeric, operands: &[Value]) -> Value {
        self.by_rows(result, operands, |emitter, row, parts| {
            let ty = emitter.numeric_type(row);
            emitter.emit(opcode, ty, parts)
        })
    }

    /// Converts each component of `value`, which is a `from`, to `to`.
    pub fn convert(&mut self, value: Value, from: Numeric, to: Scalar) -> Value {
        let result = from.with_scalar(to);
        let (source, target) = (from.scalar.class(), to.class());
        let (source_bits, target_bits) = (from.scalar.bits(), to.bits());
        let opcode = match (source, target) {
            _ if source == target && source_bits == target_bits => return value,
            (Class::Bool, _) => {
                let (one, zero) = (
                    self.number(result, Number::Integer(1)),
                    self.number(result, Number::Integer(0)),
                );
                return self.map(Opcode::Select, result, &[value, one, zero]);
            }
            (_, Class::Bool) => {
                let zero = self.number(from, Number::Integer(0));
                let differs = if source == Class::Float {
                    Opcode::FUnordNotEqual
                } else {
                    Opcode::INotEqual
                };
                return self.map(differs, result, &[value, zero]);
            }
            (Class::Float, Class::Float) => Opcode::FConvert,
            (Class::Float, Class::Signed) => Opcode::ConvertFToS,
            (Class::Float, _) => Opcode::ConvertFToU,
            (Class::Signed, Class::Float) => Opcode::ConvertSToF,
            (_, Class::Float) => Opcode::ConvertUToF,
            _ if source_bits == target_bits => Opcode::Bitcast,
            (Class::Unsigned, Class::Signed) if source_bits < target_bits => {
                // `OpUConvert` must give an unsigned type.
                let wide = self.convert(value, from, Scalar::of(Class::Unsigned, target_bits));
                return self.map(Opcode::Bitcast, result, &[wide]);
            }
            (Class::Unsigned, Class::Unsigned) => Opcode::UConvert,
            _ => Opcode::SConvert,
        };
        self.map(opcode, result, &[value])
    }

    /// Starts a `flow.if`.
    pub fn branch(&mut self, condition: Value, result: Option<Type>) -> Branch {
        let branch = shale_flow::If::build(self, condition, None, result);
        let then = self.add_block(branch.then);
        let otherwise = result.map(|_| self.add_block(branch.otherwise));
        Branch {
            then,
            otherwise,
            result: branch.result,
            after: self.point,
        }
    }

    /// Ends the block that is being built with a `flow.yield`, and goes on at `next`.
    pub fn leave(&mut self, value: Option<Value>, next: InsertionPoint) {
        shale_flow::Yield::build(self, value);
        self.point = next;
    }
}

/// A `flow.if` whose blocks are still empty. Go to each, build, and [leave](Emitter::leave).
pub struct Branch {
    pub then: Block,
    /// There if the `if` has a result.
    pub otherwise: Option<Block>,
    pub result: Option<Value>,
    /// Where to go on afterwards.
    pub after: InsertionPoint,
}

impl<'ir> Deref for Emitter<'ir> {
    type Target = Converter<'ir>;

    #[inline]
    fn deref(&self) -> &Converter<'ir> {
        &self.converter
    }
}

impl DerefMut for Emitter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.converter
    }
}
