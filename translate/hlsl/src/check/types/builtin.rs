//! The built-in templates of types: vectors, matrices and resources.

use shale_hlsl::{Number, Numeric, ResourceKind, ResourceType, Scalar, Shape};
use shale_translate_cfamily::{Outcome, Point};

use crate::builtin::{self, BuiltinType};
use crate::check::names::Entity;
use crate::check::{Checker, ScopeId};
use crate::program::Field;
use crate::syntax::{Segment, TemplateArgument};
use crate::ty::{Qualified, Resource, Ty};
use crate::word;

pub type Arguments<'a> = &'a [TemplateArgument<'a>];

impl<'a> Checker<'a, '_> {
    pub fn builtin_type(
        &mut self,
        builtin: BuiltinType,
        segment: &Segment<'a>,
    ) -> Outcome<Qualified<'a>> {
        let (point, arguments) = (segment.point, segment.arguments.unwrap_or_default());
        let ty = match (builtin, arguments) {
            (BuiltinType::Numeric(numeric), []) => Ty::Numeric(self.available(numeric, point)?),
            (BuiltinType::Void, []) => Ty::Void,
            (BuiltinType::String, []) => Ty::String,
            (BuiltinType::Struct(index), []) => self.builtin_struct(index, segment)?,
            (BuiltinType::Vector, [] | [_] | [_, _]) => self.vector(arguments)?,
            (BuiltinType::Matrix, [] | [_] | [_, _] | [_, _, _]) => self.matrix(arguments)?,
            (BuiltinType::Resource(object), _) => self.resource(object, arguments, point)?,
            (BuiltinType::Foreign(feature), _) => Ty::Foreign(feature),
            (BuiltinType::IsSame, &[first, second]) => self.is_same(segment, first, second)?,
            (BuiltinType::ResultId, &[inner]) => return self.type_argument(inner),
            _ => self.vulkan_type(builtin, segment)?,
        };
        if builtin.is_template() {
            self.within_nesting_limit(ty, point)?;
        }
        Ok(ty.into())
    }

    fn vector(&mut self, arguments: Arguments<'a>) -> Outcome<Ty<'a>> {
        let scalar = self.scalar_argument(arguments)?;
        if let Some(&length) = arguments.get(1)
            && self.options.profile.model >= 69
            && (5..=1024).contains(&self.value_argument(length)?)
        {
            return Ok(Ty::Foreign(builtin::Foreign::LongVectors));
        }
        Ok(Numeric::vector(scalar, self.size_argument(arguments.get(1))?).into())
    }

    fn matrix(&mut self, arguments: Arguments<'a>) -> Outcome<Ty<'a>> {
        let scalar = self.scalar_argument(arguments)?;
        let [rows, columns] = [1, 2].map(|index| self.size_argument(arguments.get(index)));
        Ok(Numeric::matrix(scalar, rows?, columns?).into())
    }

    /// What `numeric` means with or without `-enable-16bit-types`.
    pub fn available(&mut self, numeric: Numeric, point: Point) -> Outcome<Numeric> {
        let scalar = match (self.options.native_16_bit_types, numeric.scalar) {
            (true, Scalar::Half) => Scalar::Float16,
            (false, Scalar::Float16 | Scalar::Int16 | Scalar::UInt16) => {
                return self.fail(point, format!("'{numeric}' needs -enable-16bit-types"));
            }
            (_, scalar) => scalar,
        };
        Ok(numeric.with_scalar(scalar))
    }

    fn builtin_struct(&mut self, index: u8, segment: &Segment<'a>) -> Outcome<Ty<'a>> {
        let record = self.add_record(segment, ScopeId::FILE);
        for &(name, numeric) in builtin::STRUCTS[usize::from(index)].1 {
            let name = self.unit.symbols.intern(name);
            let position = self.program[record].fields.len() as u32;
            self.names.insert(
                self.program[record].scope,
                name,
                Entity::Field(record, position),
            );
            self.program[record]
                .fields
                .push(Field::new(name, segment.point, numeric.into()));
        }
        self.close_record(record, segment.point)?;
        self.names.insert(
            ScopeId::BUILTIN,
            segment.name,
            self.type_entity(Ty::Record(record)),
        );
        Ok(Ty::Record(record))
    }

    /// A struct whose `value` says whether two types are one.
    fn is_same(
        &mut self,
        segment: &Segment<'a>,
        first: TemplateArgument<'a>,
        second: TemplateArgument<'a>,
    ) -> Outcome<Ty<'a>> {
        let same = self.type_argument(first)?.ty == self.type_argument(second)?.ty;
        let record = self.add_record(segment, ScopeId::FILE);
        let value = Entity::Constant(self.arena.alloc((Ty::BOOL, Number::Bool(same))));
        self.names
            .insert(self.program[record].scope, word::VALUE, value);
        self.close_record(record, segment.point)?;
        Ok(Ty::Record(record))
    }

    /// The first of `arguments`, which is a scalar and by default `float`.
    pub fn scalar_argument(&mut self, arguments: Arguments<'a>) -> Outcome<Scalar> {
        let Some(&argument) = arguments.first() else {
            return Ok(Scalar::Float);
        };
        let ty = self.type_argument(argument)?.ty;
        match ty.numeric() {
            Some(Numeric {
                scalar,
                shape: Shape::Scalar,
            }) => Ok(scalar),
            _ => self.fail(
                argument.point(),
                format!("a scalar type is needed here, not '{}'", self.spell(ty)),
            ),
        }
    }

    fn size_argument(&mut self, argument: Option<&TemplateArgument<'a>>) -> Outcome<u8> {
        let Some(&argument) = argument else {
            return Ok(4);
        };
        match self.value_argument(argument)? {
            size @ 1..=4 => Ok(size as u8),
            size => self.fail(
                argument.point(),
                format!("a vector or a matrix has a size of 1 to 4, not {size}"),
            ),
        }
    }

    pub fn optional_word(&mut self, argument: Option<&TemplateArgument<'a>>) -> Outcome<u32> {
        argument.map_or(Ok(0), |&argument| Ok(self.value_argument(argument)? as u32))
    }

    fn resource(
        &mut self,
        mut object: ResourceType,
        arguments: Arguments<'a>,
        point: Point,
    ) -> Outcome<Ty<'a>> {
        let (element, numbers) = match arguments {
            _ if !object.takes_element() => (None, arguments),
            [] if object.has_default_element() => {
                (Some(Numeric::vector(Scalar::Float, 4).into()), arguments)
            }
            [] => {
                return self.fail(
                    point,
                    format!("'{}' needs a template argument", object.name()),
                );
            }
            [element, numbers @ ..] => {
                let qualified = self.type_argument(*element)?;
                self.check_element(object, qualified.ty, element.point())?;
                object.row_major = self.is_row_major(qualified);
                (Some(qualified.ty), numbers)
            }
        };
        let most = if object.kind == ResourceKind::RayQuery {
            2
        } else {
            usize::from(object.multisampled || object.is_patch())
        };
        object.count = self.optional_word(numbers.first())?;
        if numbers.len() > most {
            return self.fail(
                point,
                format!("'{}' is given too many template arguments", object.name()),
            );
        } else if object.kind == ResourceKind::RayQuery
            && (object.count & builtin::MICROMAP_RAY_FLAG != 0
                || self.optional_word(numbers.get(1))? != 0)
        {
            return self.fail(point, "opacity micromaps are not supported");
        } else if object.is_patch() && !(1..=32).contains(&object.count) {
            return self.fail(
                point,
                format!(
                    "'{}' needs a number of control points from 1 to 32",
                    object.name()
                ),
            );
        }
        Ok(Ty::Resource(self.arena.alloc(Resource { object, element })))
    }

    fn check_element(
        &mut self,
        object: ResourceType,
        element: Ty<'a>,
        point: Point,
    ) -> Outcome<()> {
        self.complete(element, point)?;
        let needed = match element {
            _ if object.is_image() && (element.numeric().is_none() || element.is_matrix()) => {
                "a scalar or a vector"
            }
            _ if object.is_image() && self.program.content(element).size > 16 => {
                "of at most 16 bytes"
            }
            Ty::Record(_) => return Ok(()),
            _ if matches!(
                object.kind,
                ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
            ) =>
            {
                "a struct"
            }
            Ty::Resource(_) | Ty::String => "data",
            _ => return Ok(()),
        };
        self.fail(
            point,
            format!(
                "the element of a '{}' must be {needed}, not '{}'",
                object.name(),
                self.spell(element)
            ),
        )
    }
}
