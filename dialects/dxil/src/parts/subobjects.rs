//! The subobjects of a ray tracing library, such as hit groups. DXC moves them out of the module's
//! `dx.subobjects` into `RDAT`, so they are translated both ways.

use shale_ir::builtin::{ArrayAttr, IntegerType, StringAttr};
use shale_ir::{Attribute, Ir, Type};

use super::bytes::{Words, string_at};
use super::tables::{Section, Tables};
use crate::model::Program;
use crate::model::fields::Field;
use crate::{ArrayType, constants};

/// What follows the name and the kind of a subobject.
#[derive(Clone, Copy)]
enum Item {
    Number,
    String,
    /// A tuple of strings.
    Strings,
    /// A tuple of one array. In the part it is an offset and a size.
    Bytes,
}

/// A record is a kind, a name and four words.
const RECORD_WORDS: usize = 6;

fn items(kind: u32) -> Option<&'static [Item]> {
    Some(match kind {
        // The configuration of the state object, and the old one of the pipeline.
        0 | 10 => &[Item::Number],
        // A global or a local root signature.
        1 | 2 => &[Item::Bytes],
        // An association with exports.
        8 => &[Item::String, Item::Strings],
        // The configuration of the shaders, and the new one of the pipeline.
        9 | 12 => &[Item::Number, Item::Number],
        // A hit group.
        11 => &[Item::Number, Item::String, Item::String, Item::String],
        _ => return None,
    })
}

/// A hit group's metadata starts with its intersection shader, and its record ends with it.
fn hit_group_shaders<T>(kind: u32, items: &mut [T]) -> &mut [T] {
    if kind == 11 { &mut items[1..] } else { &mut [] }
}

pub(super) fn write(program: &Program, tables: &mut Tables, node: Attribute) -> Option<()> {
    let ir = program.ir;
    let mut fields = Field::new(ir, &program.metadata, "a subobject", node)
        .list()
        .ok()?;
    let string =
        |tables: &mut Tables, field: Field| Some(tables.string(&ir.bytes(field.string().ok()?)));
    let name = string(tables, fields.next()?)?;
    let kind = fields.next()?.number().ok()?;
    let mut pairs = items(kind)?
        .iter()
        .map(|&item| Some((item, fields.next()?)))
        .collect::<Option<Vec<_>>>()?;
    if let shaders @ [_, ..] = hit_group_shaders(kind, &mut pairs) {
        shaders.rotate_left(1);
    }
    let mut record = vec![kind, name];
    for (item, field) in pairs {
        match item {
            Item::Number => record.push(field.number().ok()?),
            Item::String => record.push(string(tables, field)?),
            Item::Strings => {
                let offsets = field
                    .list()
                    .ok()?
                    .map(|one| string(tables, one))
                    .collect::<Option<Vec<_>>>()?;
                record.push(tables.list(&offsets));
            }
            Item::Bytes => {
                let bytes = constants::integers(ir, field.list().ok()?.next()?.attribute)?;
                record.extend([
                    tables.raw_bytes(bytes.iter().map(|&byte| byte as u8).collect()),
                    bytes.len() as u32,
                ]);
            }
        }
    }
    record.resize(RECORD_WORDS, 0);
    tables.record(Section::Subobjects, &record);
    Some(())
}

struct Reader<'a> {
    ir: &'a mut Ir,
    part: &'a [u8],
    /// How many more bytes may be read, since many records may refer to the same long data.
    budget: usize,
}

impl Reader<'_> {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(bytes + 1)?;
        Some(())
    }

    fn string(&mut self, offset: u32) -> Option<Attribute> {
        let text = string_at(Section::Strings.find(self.part)?, offset)?;
        self.spend(text.len())?;
        let name = self.ir.name_from_bytes(text);
        Some(self.ir.intern(StringAttr(name)))
    }

    fn item(&mut self, item: Item, record: &mut Words) -> Option<Attribute> {
        let word = record.word()?;
        let operands = match item {
            Item::Number => return Some(self.ir.integer(Type::I32, word.into())),
            Item::String => return self.string(word),
            Item::Strings => {
                let mut list = Words(Section::Lists.find(self.part)?).at(word.checked_mul(4)?)?;
                let offsets = list.word().and_then(|count| list.list(count))?;
                offsets
                    .into_iter()
                    .map(|offset| self.string(offset))
                    .collect::<Option<_>>()?
            }
            Item::Bytes => {
                let bytes = Words(Section::RawBytes.find(self.part)?)
                    .at(word)?
                    .bytes(record.word()?.into())?;
                self.spend(bytes.len())?;
                let element = self.ir.intern(IntegerType::signless(8));
                let ty = self.ir.intern(ArrayType {
                    length: bytes.len() as u64,
                    element,
                });
                let members = bytes
                    .iter()
                    .map(|&byte| self.ir.integer(element, byte.into()))
                    .collect();
                shale_ir::smallvec![constants::aggregate(self.ir, ty, members)]
            }
        };
        Some(self.ir.intern(ArrayAttr(operands)))
    }

    fn subobject(&mut self, mut record: Words) -> Option<Attribute> {
        let [kind, name] = record.words()?;
        let mut rest = items(kind)?
            .iter()
            .map(|&item| self.item(item, &mut record))
            .collect::<Option<Vec<_>>>()?;
        if let shaders @ [_, ..] = hit_group_shaders(kind, &mut rest) {
            shaders.rotate_right(1);
        }
        let head = [self.string(name)?, self.ir.integer(Type::I32, kind.into())];
        Some(
            self.ir
                .intern(ArrayAttr(head.into_iter().chain(rest).collect())),
        )
    }
}

/// The subobjects in an `RDAT` part, each as a node of `dx.subobjects`, unless the part is broken.
pub fn read_subobjects(ir: &mut Ir, part: &[u8]) -> Option<Vec<Attribute>> {
    let mut table = Words(Section::Subobjects.find(part)?);
    let [count, stride] = table.words().unwrap_or_default();
    let mut reader = Reader {
        ir,
        part,
        budget: 64 * part.len(),
    };
    (0..count)
        .map(|_| reader.subobject(Words(table.bytes(stride.into())?)))
        .collect()
}
