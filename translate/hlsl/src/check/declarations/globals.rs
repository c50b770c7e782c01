//! Variables that outlive a call, and the buffers that hold uniforms.

use shale_hlsl::{Number, RegisterClass, ResourceKind, ResourceType, Shape, Storage};
use shale_translate_cfamily::Outcome;

use super::attributes::Annotated;
use super::subjects::Subject;
use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::program::{Global, GlobalId};
use crate::syntax::{AnnotationKind, Buffer, Declared, Path};
use crate::tree::{Checked, Kind};
use crate::ty::{Qualified, Ty};
use crate::word;

const BOUND_PUSH_CONSTANT: &str = "a push constant or a shader record cannot have a 'vk::binding'";
const WRONG_REGISTER: &str = "this register is of the wrong kind: use 't' for read-only \
    resources, 'u' for writable ones, 's' for samplers and 'b' for constant buffers";

/// Whether `object` may be bound to a register of `class`. A texture and its sampler may share one.
fn accepts(object: ResourceType, class: RegisterClass) -> bool {
    let is_sampled = object.is_sampler() || object.is_image() && !object.is_writable();
    class == object.register_class()
        || is_sampled && matches!(class, RegisterClass::S | RegisterClass::T)
}

impl<'a> Checker<'a, '_> {
    fn add_global(&mut self, global: Global<'a>) -> GlobalId {
        self.program.globals.push(global);
        GlobalId(self.program.globals.len() - 1)
    }

    /// Declares a global variable, a static member or a static local.
    pub fn global(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
    ) -> Outcome<Option<Checked<'a>>> {
        let (name, point, ty) = (declared.name(), declared.point(), qualified.ty);
        self.require_suitable(declared, Subject::Global)?;
        if self.frame.record.is_none() {
            self.complete(ty, point)?;
        }
        let Annotated {
            annotations,
            binding,
            storage,
        } = self.annotate(declared, qualified)?;
        let storage = storage.unwrap_or(
            if declared.has(word::GROUPSHARED) && self.frame.buffer.is_none() {
                Storage::GroupShared
            } else if declared.has(word::STATIC) || ty == Ty::String {
                Storage::Static
            } else {
                Storage::Uniform
            },
        );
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
            undefined_in: self.frame.record.filter(|&record| {
                declared.declarator.initializer.is_none() && self.templates.origin(record).is_some()
            }),
            ..Global::new(name, point, ty, storage)
        });
        if let Some(fault) = self.attribute_fault(&self.program[id]) {
            return self.fail(
                declared.attributes.first().map_or(point, |it| it.point),
                fault,
            );
        } else if let Some(fault) = self.declaration_fault(declared, &self.program[id]) {
            return self.fail(point, fault);
        }
        self.declare(name, point, Entity::Global(id))?;
        self.initialize_global(declared, id)
    }

    /// How the `vk::` attributes of `global` contradict one another or its type, if they do.
    fn attribute_fault(&self, global: &Global<'a>) -> Option<&'static str> {
        let is_record = matches!(
            global.ty.buffer_content().unwrap_or(global.ty),
            Ty::Record(_)
        );
        let count = |storage| {
            let is_rival =
                |it: &&Global<'a>| it.storage == storage && it.binding.id == global.binding.id;
            self.program.globals.iter().filter(is_rival).count()
        };
        let object = global.ty.innermost().resource().map(|it| it.object);
        match global.storage {
            Storage::PushConstant | Storage::ShaderRecord if global.binding.binding.is_some() => {
                Some(BOUND_PUSH_CONSTANT)
            }
            Storage::PushConstant | Storage::ShaderRecord if !is_record => {
                Some("a push constant or a shader record must be a struct")
            }
            Storage::BuiltinInput | Storage::BuiltinOutput
                if count(Storage::BuiltinInput) > 0 && count(Storage::BuiltinOutput) > 0 =>
            {
                Some("a built-in cannot be both an input and an output")
            }
            Storage::PushConstant if count(Storage::PushConstant) > 1 => {
                Some("a shader can have only one block of push constants")
            }
            _ if global.binding.counter.is_some() && !object.is_some_and(|it| it.has_counter()) => {
                Some("only a structured buffer that can be written has a counter")
            }
            _ if global.binding.input_attachment.is_some()
                && object.is_none_or(|it| it.kind != ResourceKind::SubpassInput) =>
            {
                Some("only a subpass input can have a 'vk::input_attachment_index'")
            }
            _ => None,
        }
    }

    /// How the declaration of `global` does not suit its storage, if it does not.
    fn declaration_fault(
        &self,
        declared: &Declared<'a>,
        global: &Global<'a>,
    ) -> Option<&'static str> {
        let Global { ty, binding, .. } = *global;
        let (is_static, resource) = (declared.has(word::STATIC), ty.innermost().resource());
        let has_value = declared.declarator.initializer.is_some();
        let is_scalar = ty.numeric().is_some_and(|it| it.shape == Shape::Scalar);
        let is_misbound = resource
            .zip(binding.register)
            .is_some_and(|(it, register)| !accepts(it.object, register.class));
        let lacks_length = matches!(ty, Ty::Array(_, None)) && resource.is_none() && !has_value;
        Some(match global.storage {
            Storage::PushConstant | Storage::ShaderRecord | Storage::SpecializationConstant
                if is_static =>
            {
                "a variable that the application provides cannot be static"
            }
            Storage::SpecializationConstant if !is_scalar || !has_value => {
                "a specialization constant must be a scalar with a default value"
            }
            Storage::BuiltinInput if !is_static || !global.constant => {
                "a 'vk::ext_builtin_input' must be static and const"
            }
            Storage::BuiltinOutput if !is_static => "a 'vk::ext_builtin_output' must be static",
            Storage::Uniform
                if binding.binding.is_some() && !self.program.content(ty).has_objects =>
            {
                "only a resource can have a 'vk::binding'; put this variable in \
                     a cbuffer"
            }
            Storage::Uniform if is_misbound => WRONG_REGISTER,
            Storage::GroupShared if resource.is_some() => "a resource cannot be groupshared",
            _ if ty == Ty::String && !has_value => "a string needs an initializer",
            _ if declared
                .declarator
                .annotations
                .iter()
                .any(|it| matches!(it.kind, AnnotationKind::Bits(_))) =>
            {
                "a static member cannot be a bit-field"
            }
            _ if self.crosses_register(declared, global) => {
                "this 'packoffset' does not leave room in its register; only a scalar or a vector that fits may start after '.x'"
            }
            Storage::Static if binding.input_attachment.is_some() => {
                "a subpass input cannot be static"
            }
            _ if lacks_length && self.frame.record.is_none() => {
                "this array needs a length or an initializer"
            }
            _ => return None,
        })
    }

    /// Whether `global` has a `packoffset` within a register, whose rest cannot hold it.
    fn crosses_register(&self, declared: &Declared<'a>, global: &Global<'a>) -> bool {
        declared.declarator.annotations.iter().any(|annotation| {
            let AnnotationKind::PackOffset(offset) = annotation.kind else {
                return false;
            };
            let (taken, size) = (u64::from(offset % 16), self.program.content(global.ty).size);
            taken > 0 && (global.ty.is_aggregate() || taken + size > 16)
        })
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
        if self.frame.function.is_none() {
            let callees = self.frame.callees.drain(..).map(|(callee, _)| callee);
            self.program.startup_calls.extend(callees);
        }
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
    pub fn define_static_member(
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
                self.in_scope(scope, |checker| {
                    checker.define_member(id, declared, qualified.ty)
                })
            }
            previous => Err(self.redefinition(declared.name(), declared.point(), previous)),
        }
    }

    /// Gives the static member `id` its final type and its value.
    pub fn define_member(
        &mut self,
        id: GlobalId,
        declared: &Declared<'a>,
        ty: Ty<'a>,
    ) -> Outcome<()> {
        (self.program[id].ty, self.program[id].undefined_in) = (ty, None);
        self.initialize_global(declared, id).map(drop)
    }

    pub fn buffer(&mut self, buffer: &'a Buffer<'a>) -> Outcome<()> {
        let name = buffer.declarator.name.last;
        if self.frame.function.is_some() {
            return self.fail(name.point, "a buffer cannot be declared in a function");
        }
        _ = self.require_suitable_attributes(buffer.attributes, Subject::Buffer);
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
            self.error(name.point, BOUND_PUSH_CONSTANT);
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
