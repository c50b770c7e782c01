//! `NonSemantic.Shader.DebugInfo.100`, which lets a debugger step through the source.
//!
//! It describes the module as it is at the end: the functions and the named variables that are left,
//! with the types that they have in SPIR-V, and the line of each instruction.

use rustc_hash::FxHashMap;
use shale_ir::builtin::{FloatType, FunctionType, IntegerType, StringAttr, SymbolRef, TypeAttr};
use shale_ir::{
    Attribute, Builder, InsertionPoint, Ir, Location, Name, Op, SymbolTable, Type, Value, View,
};
use shale_spirv::grammar::{Enumeration, SourceLanguage, Version};
use shale_spirv::ops::{Declare, EntryPoint, Func, GlobalVariable, Module, ReferenceOf, Variable};
use shale_spirv::{Argument, Arguments, Opcode, build, decorations, opcode, types};

use super::{chunks, line_starts};

// The enumerants of the instruction set, which it takes as constants.
const DWARF_VERSION: u32 = 4;
const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const DEFINITION: u32 = 8;
const STRUCTURE: u32 = 1;
const BOOLEAN: u32 = 2;
const FLOAT: u32 = 3;
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;

/// An operand of a declaration.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Id(Attribute),
    Number(u32),
    Text(&'a str),
    Name(Name),
}

use Operand::{Id, Number, Text};

/// Adds the debug information to `module`.
pub fn emit(ir: &mut Ir, module: View<Module>) {
    let ops: Vec<Op> = ir.children(module.op).collect();
    let functions: Vec<View<Func>> = ops.iter().filter_map(|&op| ir.get(op)).collect();
    let Some(first) = functions.first() else {
        return;
    };
    let mut writer = Writer {
        symbols: SymbolTable::new(ir, module.op),
        builder: Builder::before(ir, first.op),
        sources: FxHashMap::default(),
        types: FxHashMap::default(),
        struct_sizes: FxHashMap::default(),
        unit: Attribute::UNIT,
    };
    let main = writer
        .describe_sources(&ops)
        .unwrap_or_else(|| writer.source(writer.builder.location.file));
    let language = Number(SourceLanguage::HLSL.word());
    writer.unit = writer.declare(
        Opcode::DebugCompilationUnit,
        &[Number(1), Number(DWARF_VERSION), Id(main), language],
    );
    ops.iter().for_each(|&op| writer.describe_global(op));
    for function in &functions {
        let described = writer.describe_function(function);
        let is_entry = |&op: &Op| {
            writer
                .builder
                .get::<EntryPoint>(op)
                .is_some_and(|entry| entry.function.0 == function.sym_name)
        };
        if ops.iter().any(is_entry) {
            writer.declare(
                Opcode::DebugEntryPoint,
                &[Id(described), Id(writer.unit), Text("shale"), Text("")],
            );
        }
    }
    let extension = ir.name("SPV_KHR_non_semantic_info");
    if let Some(mut vce) = module
        .fields
        .vce_triple
        .filter(|vce| vce.version < Version::new(1, 6) && !vce.extensions.contains(&extension))
    {
        vce.extensions.push(extension);
        Module::set_vce_triple(ir, module.op, Some(vce));
    }
}

/// Writes declarations, before the first function.
struct Writer<'ir> {
    builder: Builder<'ir>,
    symbols: SymbolTable,
    sources: FxHashMap<Option<Name>, Attribute>,
    types: FxHashMap<Type, Attribute>,
    /// The size in bits of each struct that has been described.
    struct_sizes: FxHashMap<Type, u32>,
    /// The compilation unit.
    unit: Attribute,
}

impl Writer<'_> {
    fn declare(&mut self, opcode: Opcode, operands: &[Operand]) -> Attribute {
        let builder = &mut self.builder;
        let argument = |&operand| {
            Argument::Id(match operand {
                Id(id) => id,
                Number(number) => builder.integer(Type::I32, number.into()),
                Text(text) => builder.string(text),
                Operand::Name(name) => builder.intern(StringAttr(name)),
            })
        };
        let arguments: Arguments = operands.iter().map(argument).collect();
        let wanted = format!("spirv_id_{}", builder.op_count());
        let symbol = self.symbols.unused_name(builder, &wanted);
        self.symbols.insert(
            symbol,
            Declare::build(builder, symbol, opcode, arguments, Type::NONE).op,
        );
        builder.intern(SymbolRef(symbol))
    }

    /// Moves the text of each `OpSource` into a `DebugSource`, and returns the first of those.
    fn describe_sources(&mut self, ops: &[Op]) -> Option<Attribute> {
        let mut files: Vec<(Name, String)> = Vec::new();
        for &op in ops {
            let ir = &mut *self.builder;
            let code = opcode(ir, op)
                .filter(|code| matches!(code, Opcode::Source | Opcode::SourceContinued));
            let Some(arguments) = code.and_then(|_| ir.slots(op)[0]?.get::<Arguments>(ir)) else {
                continue;
            };
            files.extend(arguments.iter().filter_map(|argument| {
                Some((argument.id()?.get::<StringAttr>(ir)?.0, String::new()))
            }));
            if let Some((file, text)) = files
                .last_mut()
                .zip(arguments.last().and_then(|last| last.text()))
            {
                file.1 += ir.text(text);
                ir.erase(op);
            }
        }
        for (file, text) in &files {
            let mut chunks = chunks(text).map(Text);
            let operands: Vec<_> = [Operand::Name(*file)]
                .into_iter()
                .chain(chunks.next())
                .collect();
            let source = self.declare(Opcode::DebugSource, &operands);
            chunks.for_each(|chunk| _ = self.declare(Opcode::DebugSourceContinued, &[chunk]));
            self.sources.insert(Some(*file), source);
        }
        files.first().map(|file| self.sources[&Some(file.0)])
    }

    fn source(&mut self, file: Option<Name>) -> Attribute {
        if let Some(&known) = self.sources.get(&file) {
            return known;
        }
        let source = self.declare(Opcode::DebugSource, &[file.map_or(Text(""), Operand::Name)]);
        *self.sources.entry(file).or_insert(source)
    }

    /// The name, the type and the place that start the description of a variable or a function.
    fn heading(
        &mut self,
        name: Operand<'static>,
        ty: Attribute,
        location: Location,
    ) -> Vec<Operand<'static>> {
        vec![
            name,
            Id(ty),
            Id(self.source(location.file)),
            Number(location.line),
            Number(location.column),
        ]
    }

    fn ty(&mut self, ty: Type) -> Attribute {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let described = self.describe_type(ty);
        *self.types.entry(ty).or_insert(described)
    }

    /// The size of `ty`: by its strides and offsets if it has them, and else packed.
    fn size_in_bits(&mut self, ty: Type) -> u32 {
        let ir = &*self.builder;
        if ty.is::<types::StructType>(ir) {
            self.ty(ty);
            return self.struct_sizes[&ty];
        }
        let Some(element) = types::element(ir, ty) else {
            return if ty == Type::I1 {
                32
            } else {
                ty.bit_width(ir).unwrap_or(0)
            };
        };
        let count = types::part_count(ir, ty).unwrap_or(0);
        let stride = types::stride(ir, ty).map(|bytes| bytes.saturating_mul(8));
        stride
            .unwrap_or_else(|| self.size_in_bits(element))
            .saturating_mul(count)
    }

    fn describe_type(&mut self, ty: Type) -> Attribute {
        let ir = &*self.builder;
        if let Some((name, encoding)) = basic_type(ir, ty) {
            let bits = Number(self.size_in_bits(ty));
            return self.declare(
                Opcode::DebugTypeBasic,
                &[Text(&name), bits, Number(encoding), Number(0)],
            );
        }
        if ty.is::<types::StructType>(ir) {
            return self.describe_struct(ty);
        }
        let (count, is_vector, is_matrix) = (
            types::part_count(ir, ty),
            ty.vector_length(ir).is_some(),
            ty.is::<types::MatrixType>(ir),
        );
        let Some(element) = types::element(ir, ty) else {
            // The instruction set marks a type that has no members with an `@`.
            let name = format!("@{}", ty.info(ir).name);
            return self.composite(Text(&name), 0, &[]);
        };
        let operands = [
            Id(self.ty(element)),
            Number(count.unwrap_or(0)),
            Id(Attribute::TRUE),
        ];
        match () {
            () if is_matrix => self.declare(Opcode::DebugTypeMatrix, &operands),
            () if is_vector => self.declare(Opcode::DebugTypeVector, &operands[..2]),
            () => self.declare(Opcode::DebugTypeArray, &operands[..2]),
        }
    }

    fn describe_struct(&mut self, ty: Type) -> Attribute {
        let structure = ty
            .get::<types::StructType>(&self.builder)
            .cloned()
            .unwrap_or_default();
        let (mut members, mut end) = (Vec::new(), 0_u32);
        for member in &structure.members {
            let (size, offset) = (
                self.size_in_bits(member.ty),
                member.offset.map_or(end, |bytes| bytes.saturating_mul(8)),
            );
            let ty = self.ty(member.ty);
            let heading = self.heading(
                member.name.map_or(Text(""), Operand::Name),
                ty,
                self.builder.location,
            );
            members.push(Id(self.declare(
                Opcode::DebugTypeMember,
                &[
                    &heading[..],
                    &[Number(offset), Number(size), Number(PUBLIC)],
                ]
                .concat(),
            )));
            end = end.max(offset.saturating_add(size));
        }
        self.struct_sizes.insert(ty, end);
        self.composite(
            structure.name.map_or(Text(""), Operand::Name),
            end,
            &members,
        )
    }

    fn composite(&mut self, name: Operand, size: u32, members: &[Operand]) -> Attribute {
        let Location { file, line, column } = self.builder.location;
        let place = [
            Id(self.source(file)),
            Number(line),
            Number(column),
            Id(self.unit),
        ];
        let operands = [
            &[name, Number(STRUCTURE)],
            &place[..],
            &[name, Number(size), Number(PUBLIC)],
            members,
        ]
        .concat();
        self.declare(Opcode::DebugTypeComposite, &operands)
    }

    /// The start of the description of the variable `op`, whose address is a `pointer`, if it has a name.
    fn variable(&mut self, op: Op, pointer: Type) -> Option<Vec<Operand<'static>>> {
        let (name, pointee) = (
            decorations::debug_name(&self.builder, op)?,
            types::pointee(&self.builder, pointer)?,
        );
        self.builder.location = self.builder.location(op);
        let ty = self.ty(pointee);
        Some(self.heading(Operand::Name(name), ty, self.builder.location))
    }

    fn describe_global(&mut self, op: Op) {
        let Some(global) = self.builder.get::<GlobalVariable>(op) else {
            return;
        };
        let Some(mut operands) = self.variable(op, global.ty) else {
            return;
        };
        operands.extend([
            Id(self.unit),
            operands[0],
            Id(self.builder.intern(SymbolRef(global.sym_name))),
            Number(DEFINITION),
        ]);
        self.declare(Opcode::DebugGlobalVariable, &operands);
    }

    fn describe_function(&mut self, function: &View<Func>) -> Attribute {
        let location = self.builder.location(function.op);
        let starts = line_starts(&self.builder, function.op);
        let name = decorations::debug_name(&self.builder, function.op).unwrap_or(function.sym_name);
        let ty = self.function_type(function);
        let mut operands = self.heading(Operand::Name(name), ty, location);
        operands.extend([
            Id(self.unit),
            Text(""),
            Number(PUBLIC),
            Number(location.line),
        ]);
        let scope = self.declare(Opcode::DebugFunction, &operands);
        let Some(entry) = self.builder.body(function.op) else {
            return scope;
        };
        let ir = &self.builder;
        let variables: Vec<View<Variable>> =
            ir.walk(function.op).filter_map(|op| ir.get(op)).collect();
        for variable in &variables {
            self.describe_local(variable, scope);
        }
        let start = InsertionPoint::start(&self.builder, entry);
        let definition = [
            Id(scope),
            Id(self.builder.intern(SymbolRef(function.sym_name))),
        ];
        self.instruction(start, Opcode::DebugScope, &[Id(scope)], None);
        self.instruction(start, Opcode::DebugFunctionDefinition, &definition, None);
        for (op, is_new_block) in starts {
            self.describe_line(op, is_new_block.then_some(scope));
        }
        scope
    }

    fn function_type(&mut self, function: &View<Func>) -> Attribute {
        let result = match function.result_type(&self.builder) {
            Some(ty) => self.ty(ty),
            None => self.builder.intern(TypeAttr(Type::NONE)),
        };
        let mut operands = vec![Number(PUBLIC), Id(result)];
        let signature = function.function_type.get::<FunctionType>(&self.builder);
        for ty in signature.map(|it| it.inputs.clone()).unwrap_or_default() {
            operands.push(Id(self.ty(types::pointee(&self.builder, ty).unwrap_or(ty))));
        }
        self.declare(Opcode::DebugTypeFunction, &operands)
    }

    /// Marks `op` as the start of a line, and of a block in `scope` if there is one.
    fn describe_line(&mut self, op: shale_ir::Op, scope: Option<Attribute>) {
        let Location { file, line, column } = self.builder.location(op);
        let before = InsertionPoint::Before(op);
        if let Some(scope) = scope {
            self.instruction(before, Opcode::DebugScope, &[Id(scope)], None);
        }
        let mut operands = vec![Id(self.source(file))];
        operands.extend([line, line, column, column].map(Number));
        self.instruction(before, Opcode::DebugLine, &operands, None);
    }

    fn describe_local(&mut self, variable: &View<Variable>, scope: Attribute) {
        let Some(mut operands) = self.variable(variable.op, self.builder.type_of(variable.result))
        else {
            return;
        };
        operands.extend([Id(scope), Number(LOCAL)]);
        let operands = [
            self.declare(Opcode::DebugLocalVariable, &operands),
            self.declare(Opcode::DebugExpression, &[]),
        ]
        .map(Id);
        self.instruction(
            InsertionPoint::after(&self.builder, variable.op),
            Opcode::DebugDeclare,
            &operands,
            Some(variable.result),
        );
    }

    /// An instruction inside a function, which takes `variable` after its first operand.
    fn instruction(
        &mut self,
        point: InsertionPoint,
        opcode: Opcode,
        operands: &[Operand],
        variable: Option<Value>,
    ) {
        let builder = &mut self.builder.at(point);
        let value = |&operand| match operand {
            Id(id) => id
                .get(builder)
                .copied()
                .map(|symbol| ReferenceOf::build(builder, symbol, Type::NONE).result),
            Number(number) => Some(build::index(builder, number)),
            _ => None,
        };
        let mut values: Vec<Value> = operands.iter().filter_map(value).collect();
        values.splice(1..1, variable);
        build::effect(builder, opcode, &values, &[]);
    }
}

/// The name and the encoding of `ty`, if it is a scalar.
fn basic_type(ir: &Ir, ty: Type) -> Option<(String, u32)> {
    let sized = |stem: &str, bits| {
        if bits == 32 {
            stem.to_owned()
        } else {
            format!("{stem}{bits}_t")
        }
    };
    match (ty.get::<FloatType>(ir), ty.get::<IntegerType>(ir)) {
        _ if ty == Type::I1 => Some(("bool".to_owned(), BOOLEAN)),
        (Some(float), _) => Some((sized("float", float.width()), FLOAT)),
        (_, Some(integer)) if types::is_signed(ir, ty) => {
            Some((sized("int", integer.width), SIGNED))
        }
        (_, integer) => integer.map(|integer| (sized("uint", integer.width), UNSIGNED)),
    }
}
