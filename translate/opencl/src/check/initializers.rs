//! Initializers (C11 6.7.9): lists, with designators and with braces left out.

use std::collections::VecDeque;

use shale_opencl::Scalar;
use shale_translate_cfamily::{Outcome, Point};

use super::Checker;
use crate::program::{Initializer, Operation, Typed};
use crate::syntax::{Designator, Expression, ExpressionKind, OwnExpression};
use crate::ty::{Kind, Member, Ty};

/// An element of a list.
#[derive(Clone, Copy)]
struct Item<'a> {
    designators: &'a [Designator<'a>],
    syntax: Expression<'a>,
    /// Its value, once that has been needed to tell where it goes.
    checked: Option<Typed<'a>>,
}

#[derive(Default)]
struct Parts<'a> {
    values: Vec<(u32, Typed<'a>)>,
    has_gaps: bool,
    /// An offset in the furthest part that has a value.
    furthest: Option<u32>,
}

impl Parts<'_> {
    fn reach(&mut self, offset: u32) {
        self.furthest = self.furthest.max(Some(offset));
    }
}

impl<'a> From<Expression<'a>> for Item<'a> {
    fn from(syntax: Expression<'a>) -> Self {
        match syntax.kind {
            ExpressionKind::Own(OwnExpression::Designated(designators, syntax)) => Self {
                designators,
                syntax,
                checked: None,
            },
            _ => Self {
                designators: &[],
                syntax,
                checked: None,
            },
        }
    }
}

/// Part `index` of the array or struct `ty`.
fn part<'a>(ty: Ty<'a>, index: u32) -> Option<Member<'a>> {
    match ty.kind {
        Kind::Array(&element, length) if length.is_none_or(|length| index < length) => {
            Some(Member {
                name: None,
                ty: element,
                offset: index.checked_mul(element.size()?)?,
            })
        }
        Kind::Record(record) => record.members().get(index as usize).copied(),
        _ => None,
    }
}

impl<'a> Checker<'a, '_> {
    /// Checks the initializer of a `ty`, and returns that type with the length of an array settled.
    pub(super) fn initializer(
        &mut self,
        mut ty: Ty<'a>,
        syntax: Expression<'a>,
    ) -> Outcome<(Ty<'a>, Initializer<'a>)> {
        let (mut parts, items) = (Parts::default(), &mut VecDeque::from([Item::from(syntax)]));
        if ty.is_aggregate()
            && (self.function.is_some() || !matches!(syntax.kind, ExpressionKind::Cast(..)))
            && !matches!(
                syntax.kind,
                ExpressionKind::List(_) | ExpressionKind::Own(OwnExpression::Text(_))
            )
        {
            let value = self.value(syntax)?;
            parts.values.push((0, self.convert(value, ty)?));
        } else {
            let length = self.fill(ty, 0, items, &mut parts)?;
            if let Kind::Array(&element, None) = ty.kind {
                ty.kind = self.array(syntax.point, element, Some(length))?.kind;
            }
        }
        self.size_of(syntax.point, ty)?;
        Ok((
            ty,
            Initializer {
                parts: self.arena.alloc_slice_copy(&parts.values),
                has_gaps: parts.has_gaps,
            },
        ))
    }

    /// Fills the `ty` at `offset` from the first of `items`, or from several if braces are left
    /// out. Returns how many elements it has filled.
    fn fill(
        &mut self,
        ty: Ty<'a>,
        offset: u32,
        items: &mut VecDeque<Item<'a>>,
        parts: &mut Parts<'a>,
    ) -> Outcome<u32> {
        let Some(&item) = items.front() else {
            return Ok(0);
        };
        let point = item.syntax.point;
        if !item.designators.is_empty() {
            return self.fill_parts(ty, offset, items, false, parts);
        }
        let value = match (&item.syntax.kind, ty.kind) {
            // Outside a function, `(S){...}` has no variable to fill, and means its list.
            (&ExpressionKind::Cast(name, list), Kind::Record(_))
                if self.function.is_none()
                    && matches!(list.kind, ExpressionKind::List(_))
                    && self.type_name(name)?.is(ty) =>
            {
                items[0].syntax = list;
                return self.fill(ty, offset, items, parts);
            }
            (&ExpressionKind::List(elements), _) => {
                items.pop_front();
                self.start_afresh(point, ty, offset, parts);
                return self.descend(|checker| checker.braced(point, ty, offset, elements, parts));
            }
            (&ExpressionKind::Own(OwnExpression::Text(text)), Kind::Array(element, length))
                if matches!(element.scalar(), Some(Scalar::Char | Scalar::Uchar)) =>
            {
                self.start_afresh(point, ty, offset, parts);
                let bytes = (0..length.unwrap_or(u32::MAX)).zip(text.iter().copied().chain([0]));
                parts.values.extend(bytes.map(|(index, byte)| {
                    (
                        offset.saturating_add(index),
                        self.integer(point, Scalar::Char, byte),
                    )
                }));
                parts.has_gaps = true;
                parts.reach(offset);
                items.pop_front();
                return Ok(text.len() as u32 + 1);
            }
            _ => item.checked.map_or_else(|| self.value(item.syntax), Ok)?,
        };
        if ty.is_aggregate() && !value.ty.is(ty) {
            items[0].checked = Some(value);
            return match part(ty, 0) {
                Some(_) => self.fill_parts(ty, offset, items, false, parts),
                None => self.fail(
                    point,
                    format!("'{ty}' has nothing that this could initialize"),
                ),
            };
        }
        items.pop_front();
        parts.values.push((offset, self.convert(value, ty)?));
        parts.reach(offset.saturating_add(ty.size().unwrap_or(0).saturating_sub(1)));
        Ok(1)
    }

    /// A list or a string for the `ty` at `offset` overrides all that a designator has put there.
    fn start_afresh(&self, point: Point, ty: Ty<'a>, offset: u32, parts: &mut Parts<'a>) {
        if ty.is_aggregate() && parts.furthest >= Some(offset) {
            parts
                .values
                .push((offset, self.node(point, ty, Operation::Null)));
        }
    }

    fn braced(
        &mut self,
        point: Point,
        ty: Ty<'a>,
        offset: u32,
        elements: &'a [Expression<'a>],
        parts: &mut Parts<'a>,
    ) -> Outcome<u32> {
        if let Some(numeric) = ty.numeric().filter(|numeric| numeric.lanes > 1) {
            parts
                .values
                .push((offset, self.vector_literal(point, numeric, elements, true)?));
            parts.reach(offset);
            return Ok(1);
        }
        let items = &mut elements
            .iter()
            .copied()
            .map(Item::from)
            .collect::<VecDeque<_>>();
        parts.has_gaps |= elements.is_empty();
        let is_text = matches!((elements, ty.kind), ([only], Kind::Array(element, _)) if element.is_integer() && matches!(only.kind, ExpressionKind::Own(OwnExpression::Text(_))));
        let length = match ty.is_aggregate() && !is_text {
            true => self.fill_parts(ty, offset, items, true, parts)?,
            false => self.fill(ty, offset, items, parts)?,
        };
        match items.front() {
            Some(extra) => self.fail(
                extra.syntax.point,
                format!("'{ty}' has no room for this initializer"),
            ),
            None => Ok(length),
        }
    }

    /// Fills the parts of `ty` in turn. Without its own braces, it leaves any later designator to
    /// the list around it.
    fn fill_parts(
        &mut self,
        ty: Ty<'a>,
        offset: u32,
        items: &mut VecDeque<Item<'a>>,
        is_braced: bool,
        parts: &mut Parts<'a>,
    ) -> Outcome<u32> {
        let is_union = matches!(ty.kind, Kind::Record(record) if record.is_union);
        let (mut index, mut length) = (0, 0);
        while let Some(item) = items.front_mut() {
            if let Some((&first, rest)) = item.designators.split_first() {
                if !is_braced && length > 0 {
                    break;
                }
                let is_reached;
                (index, is_reached) = self.designated(item.syntax.point, ty, first)?;
                item.designators = if is_reached { rest } else { item.designators };
                parts.has_gaps = true;
            } else if is_union && length > 0 {
                break;
            }
            let Some(part) = part(ty, index) else { break };
            self.fill(part.ty, offset.saturating_add(part.offset), items, parts)?;
            index += 1;
            length = length.max(index);
        }
        parts.has_gaps |=
            is_union || !matches!(ty.kind, Kind::Array(_, None)) && part(ty, index).is_some();
        Ok(length)
    }

    /// The part of `ty` that `designator` picks, and whether that is the part itself and not an
    /// anonymous member around it.
    fn designated(
        &mut self,
        point: Point,
        ty: Ty<'a>,
        designator: Designator<'a>,
    ) -> Outcome<(u32, bool)> {
        let found = match (designator, ty.kind) {
            (Designator::Element(index), Kind::Array(..)) => Some((self.count(index)?, true))
                .filter(|&(index, _)| index < u32::MAX && part(ty, index).is_some()),
            (Designator::Member(name), Kind::Record(record)) => (0..)
                .zip(record.members())
                .find_map(|(index, member)| match (member.name, member.ty.kind) {
                    (None, Kind::Record(inner)) => inner.member(name).map(|_| (index, false)),
                    _ => (member.name == Some(name)).then_some((index, true)),
                }),
            _ => None,
        };
        found.ok_or_else(|| {
            self.unit
                .error(point, format!("this designates no part of '{ty}'"))
        })
    }
}
