//! Reflection as JSON. What does not apply is `null`, so that objects of a kind have the same keys.

use serde_json::{Value, json};

use super::*;

fn length(length: Length) -> Value {
    let id = if let Length::Specialized { id, .. } = length {
        Some(id)
    } else {
        None
    };
    json!({ "value": length.default_value(), "constant_id": id, "unbounded": length == Length::Unbounded })
}

fn member(member: &Member) -> Value {
    json!({ "name": member.name, "offset": member.offset, "type": data_type(&member.ty) })
}

fn mode((mode, parameters): &(ExecutionMode, Vec<u32>)) -> Value {
    json!({ "name": mode.name(), "parameters": parameters })
}

fn data_type(ty: &DataType) -> Value {
    let mut value = match ty {
        DataType::Scalar(scalar) => json!({ "kind": "scalar", "scalar": scalar.to_string() }),
        DataType::Vector(scalar, length) => {
            json!({ "kind": "vector", "scalar": scalar.to_string(), "length": length })
        }
        DataType::Matrix {
            scalar,
            columns,
            rows,
            stride,
            row_major,
        } => json!({
            "kind": "matrix", "scalar": scalar.to_string(), "columns": columns, "rows": rows,
            "stride": stride, "row_major": row_major,
        }),
        DataType::Array {
            element,
            length: count,
            stride,
        } => json!({
            "kind": "array", "element": data_type(element), "length": length(*count),
            "stride": stride,
        }),
        DataType::Struct { members, .. } => {
            json!({ "kind": "struct", "members": list(members, member) })
        }
        DataType::Pointer(_) => json!({ "kind": "pointer" }),
        DataType::Image(image) => json!({
            "kind": "image", "scalar": image.scalar.map(|scalar| scalar.to_string()),
            "dim": image.dim.name().trim_start_matches("Dim"), "arrayed": image.arrayed,
            "multisampled": image.multisampled, "format": image.format.name(),
        }),
        DataType::Opaque(_) => json!({ "kind": "opaque" }),
    };
    value["name"] = ty.to_string().into();
    value["size"] = ty.size().into();
    value
}

fn list<T>(items: &[T], each: impl Fn(&T) -> Value) -> Value {
    items.iter().map(each).collect()
}

fn varying(varying: &Varying) -> Value {
    json!({
        "name": varying.name, "location": varying.location, "component": varying.component,
        "built_in": varying.built_in.map(BuiltIn::name), "semantic": varying.semantic,
        "type": data_type(&varying.ty),
    })
}

fn entry_point(entry: &EntryPoint) -> Value {
    json!({
        "name": entry.name, "stage": entry.stage.name(),
        "workgroup_size": entry.workgroup_size.map(|size| size.map(length)),
        "modes": list(&entry.modes, mode),
        "inputs": list(&entry.inputs, varying), "outputs": list(&entry.outputs, varying),
    })
}

fn binding(binding: &Binding) -> Value {
    json!({
        "name": binding.name, "set": binding.set, "binding": binding.binding, "kind": binding.kind.name(),
        "count": binding.count.map(length), "type": data_type(&binding.ty),
        "readable": binding.is_readable, "writable": binding.is_writable,
        "input_attachment_index": binding.input_attachment_index, "used_by": binding.used_by,
    })
}

fn push_constants(block: &PushConstants) -> Value {
    json!({
        "name": block.name, "offset": block.offset, "size": block.size, "type": data_type(&block.ty),
        "used_by": block.used_by,
    })
}

fn specialization_constant(constant: &SpecializationConstant) -> Value {
    let default: Value = match constant.default {
        Number::Bool(value) => value.into(),
        Number::Signed(value) => value.into(),
        Number::Unsigned(value) => value.into(),
        Number::Float(value) if value.is_finite() => value.into(),
        Number::Float(value) => value.to_string().into(),
    };
    json!({ "name": constant.name, "id": constant.id, "type": constant.ty.to_string(), "default": default })
}

impl Reflection {
    /// The interface as indented JSON, with a newline at its end.
    pub fn to_json(&self) -> String {
        let all = json!({
            "version": self.version.to_string(),
            "capabilities": list(&self.capabilities, |capability| capability.name().into()),
            "extensions": self.extensions,
            "entry_points": list(&self.entry_points, entry_point),
            "bindings": list(&self.bindings, binding),
            "push_constants": list(&self.push_constants, push_constants),
            "specialization_constants": list(&self.specialization_constants, specialization_constant),
        });
        format!("{all:#}\n")
    }
}
