//! Variables that outlive a call, and the buffers that hold uniforms.

use shale_hlsl::{Number, Numeric, RegisterClass, ResourceType, Shape, Storage};
use shale_translate_cfamily::Outcome;

use super::Checker;
use super::attributes::Annotated;
use super::lookup::Wanted;
use super::names::Entity;
use crate::program::{Global, GlobalId};
use crate::syntax::{Buffer, Declared, Path};
use crate::tree::{Checked, Kind};
use crate::ty::{Qualified, Ty};
use crate::word;

/// Whether `object` may be bound to a register of `class`. A texture and its sampler may share one.
fn accepts(object: ResourceType, class: RegisterClass) -> bool {
    let is_sampled = object.is_sampler() || object.is_image() && !object.is_writable();
    class == object.register_class()
        || is_sampled && matches!(class, RegisterClass::S | RegisterClass::T)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn add_global(&mut self, global: Global<'a>) -> GlobalId {
        self.program.globals.push(global);
        GlobalId(self.program.globals.len() - 1)
    }

    /// Declares a global variable, a static member or a static local.
    pub(super) fn global(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
    ) -> Outcome<Option<Checked<'a>>> {
        let (name, point, ty) = (declared.name(), declared.point(), qualified.ty);
        if self.frame.record.is_none() {
            self.complete(ty, point)?;
        }
        let Annotated {
            annotations,
            binding,
            storage,
        } = self.annotate(declared, qualified)?;
        let storage = storage.unwrap_or(match () {
            () if declared.has(word::GROUPSHARED) && self.frame.buffer.is_none() => {
                Storage::GroupShared
            }
            () if declared.has(word::STATIC) || ty == Ty::String => Storage::Static,
            () => Storage::Uniform,
        });
        let is_provided = matches!(
            storage,
            Storage::Uniform | Storage::PushConstant | Storage::ShaderRecord
        );
        let is_resource = ty.innermost().resource().is_some();
        let id = self.add_global(Global {
            constant: qualified.constant || ty == Ty::String || is_provided && !is_resource,
            buffer: self.frame.buffer.filter(|_| storage == Storage::Uniform),
            binding,
            annotations,
            ..Global::new(name, point, ty, storage)
        });
        self.check_storage(declared, id, qualified)?;
        self.declare(name, point, Entity::Global(id))?;
        self.initialize_global(declared, id)
    }

    /// The rules that the `vk::` attributes and the registers of a global variable must keep.
    fn check_storage(
        &mut self,
        declared: &Declared<'a>,
        id: GlobalId,
        qualified: Qualified<'a>,
    ) -> Outcome<()> {
        let Global {
            ty,
            storage,
            binding,
            ..
        } = self.program[id];
        let (is_static, resource) = (declared.has(word::STATIC), ty.innermost().resource());
        let is_record = matches!(ty.buffer_content().unwrap_or(ty), Ty::Record(_));
        let is_built_in =
            |storage| matches!(storage, Storage::BuiltinInput | Storage::BuiltinOutput);
        let fault = match storage {
            Storage::PushConstant | Storage::ShaderRecord if binding.binding.is_some() => {
                "a push constant or a shader record cannot have a 'vk::binding'"
            }
            Storage::PushConstant | Storage::ShaderRecord if !is_record || is_static => {
                "a push constant or a shader record must be a struct, and not static"
            }
            Storage::SpecializationConstant if is_static => {
                "a specialization constant cannot be static"
            }
            Storage::SpecializationConstant
                if !matches!(
                    ty.numeric(),
                    Some(Numeric {
                        shape: Shape::Scalar,
                        ..
                    })
                ) =>
            {
                "a specialization constant must be a scalar"
            }
            Storage::SpecializationConstant if declared.declarator.initializer.is_none() => {
                "a specialization constant needs a default value"
            }
            Storage::BuiltinInput if !is_static || !qualified.constant => {
                "a 'vk::ext_builtin_input' must be static and const"
            }
            Storage::BuiltinInput | Storage::BuiltinOutput
                if self.program.globals.iter().any(|other| {
                    other.binding.id == binding.id
                        && is_built_in(other.storage)
                        && other.storage != storage
                }) =>
            {
                "a built-in cannot be both an input and an output"
            }
            Storage::BuiltinOutput if !is_static => "a 'vk::ext_builtin_output' must be static",
            Storage::Uniform
                if binding.binding.is_some() && !self.program.content(ty).has_objects =>
            {
                "only a resource can have a 'vk::binding'; put this variable in a cbuffer"
            }
            Storage::Uniform
                if resource.is_some_and(|it| {
                    binding
                        .register
                        .is_some_and(|register| !accepts(it.object, register.class))
                }) =>
            {
                "this register is of the wrong kind: use 't' for read-only resources, 'u' for writable ones, 's' for samplers and 'b' for constant buffers"
            }
            Storage::GroupShared if resource.is_some() => "a resource cannot be groupshared",
            Storage::Static if binding.input_attachment.is_some() => {
                "a subpass input cannot be static"
            }
            _ if matches!(ty, Ty::Array(_, None))
                && resource.is_none()
                && declared.declarator.initializer.is_none()
                && self.frame.record.is_none() =>
            {
                "this array needs a length or an initializer"
            }
            _ => return Ok(()),
        };
        // A fault of an attribute is shown there.
        let attribute = declared.attributes.first().filter(|_| {
            matches!(storage, Storage::PushConstant | Storage::ShaderRecord)
                || is_built_in(storage)
                    && is_static
                    && qualified.constant == (storage == Storage::BuiltinInput)
        });
        self.fail(
            attribute.map_or(declared.point(), |attribute| attribute.point),
            fault,
        )
    }

    fn initialize_global(
        &mut self,
        declared: &Declared<'a>,
        id: GlobalId,
    ) -> Outcome<Option<Checked<'a>>> {
        let Some(initializer) = declared.declarator.initializer else {
            return Ok(None);
        };
        let (point, ty) = (declared.point(), self.program[id].ty);
        let outer_effects = std::mem::take(&mut self.frame.has_effects);
        let value = self.initial_value(initializer, ty)?;
        let value = self.received(value, self.program[id].annotations.coherent);
        let has_effects = std::mem::replace(&mut self.frame.has_effects, outer_effects);
        self.program[id].ty = self.settled_type(ty, Some(value), point)?;
        match self.program[id].storage {
            Storage::SpecializationConstant if value.value.is_none() => {
                return self.fail(
                    initializer.point,
                    "the default of a specialization constant must be a constant",
                );
            }
            Storage::Static if value.value.is_none() && self.frame.function.is_some() => {
                return Ok(Some(self.on_first_arrival(id, value)));
            }
            Storage::Static | Storage::SpecializationConstant => {
                (self.program[id].initializer, self.program[id].has_effects) =
                    (Some(value), has_effects)
            }
            // The application gives a uniform its value.
            _ => {}
        }
        Ok(None)
    }

    /// What stores `value` in the static local `id`, the first time only.
    fn on_first_arrival(&mut self, id: GlobalId, value: Checked<'a>) -> Checked<'a> {
        let point = self.program[id].point;
        let name = self
            .unit
            .symbols
            .intern(&format!("init.done.{}", self.text(self.program[id].name)));
        let done = self.add_global(Global::new(name, point, Ty::BOOL, Storage::Static));
        let (done, variable) = (self.global_node(done, point), self.global_node(id, point));
        let mark = self.node(
            Ty::BOOL,
            point,
            Kind::Assign(done, self.constant(Ty::BOOL, point, &[Number::Bool(true)])),
        );
        let store = self.node(value.ty, point, Kind::Assign(variable, value));
        let both = self.node(value.ty, point, Kind::Comma(mark, store));
        self.frame.has_effects = true;
        self.node(
            Ty::Void,
            point,
            Kind::Choose([done, self.node(Ty::Void, point, Kind::Nothing), both]),
        )
    }

    /// `T S::name = value;`
    pub(super) fn define_static_member(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
    ) -> Outcome<()> {
        let path: &Path<'a> = &declared.declarator.name;
        let scope = self.qualifying_scope(path)?.unwrap_or_default();
        match self.resolve(path, Wanted::Anything)? {
            Entity::Global(id)
                if self.program[id].initializer.is_none()
                    || declared.declarator.initializer.is_none() =>
            {
                self.program[id].ty = qualified.ty;
                self.in_scope(scope, |checker| checker.initialize_global(declared, id))
                    .map(drop)
            }
            previous => Err(self.redefinition(declared.name(), declared.point(), previous)),
        }
    }

    pub(super) fn buffer(&mut self, buffer: &'a Buffer<'a>) -> Outcome<()> {
        let name = buffer.declarator.name.last;
        if self.frame.function.is_some() {
            return self.fail(name.point, "a buffer cannot be declared in a function");
        }
        let Annotated {
            binding, storage, ..
        } = self.annotate_name(buffer.attributes, buffer.declarator.annotations)?;
        let class = if buffer.is_texture {
            RegisterClass::T
        } else {
            RegisterClass::B
        };
        if binding
            .register
            .is_some_and(|register| register.class != class)
        {
            self.error(
                name.point,
                "a cbuffer takes a 'b' register, and a tbuffer a 't' register",
            );
        } else if storage.is_some() && binding.binding.is_some() {
            self.error(
                name.point,
                "a push constant or a shader record cannot have a 'vk::binding'",
            );
        }
        let storage = storage.unwrap_or(if buffer.is_texture {
            Storage::TextureBuffer
        } else {
            Storage::Uniform
        });
        let id = self.add_global(Global {
            binding,
            ..Global::new(name.name, name.point, Ty::Void, storage)
        });
        let outer = self.frame.buffer.replace(id);
        self.declarations(buffer.members);
        self.frame.buffer = outer;
        Ok(())
    }
}
