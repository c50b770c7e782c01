//! Reading an op by its assembly format.

use smallvec::SmallVec;

use super::{OpState, Parser};
use crate::symbols::NAME_SLOT;
use crate::{Arity, Directive, Groups, Property, Result, Traits, Type};

/// How many values each operand and result has had so far. A format may name them in any order, so
/// these say where in the op's lists the next ones go.
struct Sizes {
    operands: SmallVec<[usize; 4]>,
    results: SmallVec<[usize; 4]>,
}

fn range(sizes: &[usize], field: u8) -> std::ops::Range<usize> {
    let start = sizes[..usize::from(field)].iter().sum();
    start..start + sizes[usize::from(field)]
}

impl Parser<'_> {
    /// Reads the rest of an op by `directives`.
    pub fn format(&mut self, directives: &[Directive], state: &mut OpState) -> Result<()> {
        let schema = state.info.schema;
        let mut sizes = Sizes {
            operands: SmallVec::from_elem(0, schema.operands.len()),
            results: SmallVec::from_elem(0, schema.results.len()),
        };
        state
            .regions
            .extend(schema.regions.iter().map(|_| self.ir.create_region()));
        self.directives(directives, state, &mut sizes)?;
        if let Some(slot) = state.slots.last_mut().filter(|_| schema.is_segmented()) {
            *slot = Some(Groups::sizes(self.ir, &sizes.operands));
        }
        if state.result_types.is_empty()
            && matches!(schema.results, [only] if only.arity == Arity::One)
        {
            let ty = self.inferred_type(state)?;
            state.result_types.push(ty);
        }
        Ok(())
    }

    fn inferred_type(&mut self, state: &OpState) -> Result<Type> {
        let types = self.ir.types_of(&state.operands);
        match (state.info.schema.infer, types.first()) {
            (Some(infer), _) if !types.contains(&Type::NONE) => Ok(infer(self.ir, &state.operands)),
            (None, Some(&first))
                if first != Type::NONE
                    && state
                        .info
                        .traits
                        .intersects(Traits::SAME_OPERANDS_AND_RESULT_TYPE) =>
            {
                Ok(first)
            }
            _ => Err(self.error(format!(
                "the `{}` before this takes its type from an operand that is not yet defined",
                state.info.name
            ))),
        }
    }

    fn directives(
        &mut self,
        directives: &[Directive],
        state: &mut OpState,
        sizes: &mut Sizes,
    ) -> Result<()> {
        for (position, &directive) in directives.iter().enumerate() {
            match (directive, directives.get(position + 1)) {
                // An attribute may start with anything, so what follows it says that it is absent.
                (
                    Directive::Optional(_, [Directive::Attribute(_), ..]),
                    Some(Directive::Literal(next)),
                ) if !next.trim().is_empty() && self.peek(next) => {}
                _ => self.directive(directive, state, sizes)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn directive(
        &mut self,
        directive: Directive,
        state: &mut OpState,
        sizes: &mut Sizes,
    ) -> Result<()> {
        let (schema, start) = (state.info.schema, self.mark());
        match directive {
            Directive::Literal("" | " ") => {}
            Directive::Literal(token) => self.expect(token)?,
            Directive::Operand(field) => {
                let (position, before) =
                    (range(&sizes.operands, field).start, state.operands.len());
                match schema.operands[usize::from(field)].arity {
                    Arity::Optional if !self.at_operand() => {}
                    Arity::One | Arity::Optional => {
                        state.operands.insert(position, self.operand()?)
                    }
                    Arity::Many => state
                        .operands
                        .insert_from_slice(position, &self.operands()?),
                }
                sizes.operands[usize::from(field)] = state.operands.len() - before;
            }
            Directive::Attribute(slot) => {
                let field = schema.attributes[usize::from(slot)];
                state.slots[usize::from(slot)] = match field.name {
                    NAME_SLOT => Some(self.symbol()?.store(self.ir)),
                    _ => (field.content.parse)(self)?,
                };
            }
            Directive::Region(field) => state.regions[usize::from(field)] = self.region(&[])?,
            Directive::Successor(field) => match schema.successors[usize::from(field)].arity {
                Arity::One => state.successors.push(self.successor()?),
                _ if self.byte() != b'^' || self.at_line_end() => {}
                _ => state
                    .successors
                    .extend(self.separated::<_, Vec<_>>(Self::successor)?),
            },
            Directive::OperandType(field) => {
                for (count, position) in range(&sizes.operands, field).enumerate() {
                    (count > 0).then(|| self.expect(",")).transpose()?;
                    let (start, ty) = (self.mark(), self.ty()?);
                    self.check_types(start, &[state.operands[position]], &[ty])?;
                }
            }
            Directive::ResultType(field) => {
                let types: SmallVec<[Type; 4]> = match schema.results[usize::from(field)].arity {
                    Arity::Optional | Arity::Many if self.at_line_end() || self.peek("{") => {
                        SmallVec::new()
                    }
                    Arity::Many => self.separated(Self::ty)?,
                    _ => SmallVec::from_slice(&[self.ty()?]),
                };
                state
                    .result_types
                    .insert_from_slice(range(&sizes.results, field).start, &types);
                sizes.results[usize::from(field)] = types.len();
            }
            Directive::FunctionalType => {
                let ty = self.function_type()?;
                self.check_types(start, &state.operands, &ty.inputs)?;
                state.result_types = ty.results;
            }
            Directive::Dictionary { keyword: true, .. } => self.dictionary_with_keyword(state)?,
            Directive::Dictionary { keyword: false, .. } => self.dictionary(state)?,
            Directive::Optional(_, group) if self.starts(group, state) => {
                self.directives(group, state, sizes)?
            }
            Directive::Optional(..) => {}
        }
        Ok(())
    }

    /// Whether the text goes on with `group`: its leading literals, then the start of its first field.
    fn starts(&mut self, group: &[Directive], state: &OpState) -> bool {
        if self.at_line_end() {
            return false;
        }
        let start = self.mark();
        let decided = group.iter().find_map(|&directive| match directive {
            Directive::Literal(token) => (!self.eat(token.trim())).then_some(false),
            Directive::Operand(_) => Some(self.byte() == b'%'),
            Directive::Successor(_) => Some(self.byte() == b'^'),
            Directive::Region(_) => Some(self.byte() == b'{'),
            Directive::Attribute(slot)
                if state.info.schema.attributes[usize::from(slot)].name == NAME_SLOT =>
            {
                Some(self.byte() == b'@')
            }
            _ => Some(
                self.mark() != start
                    || !["{", "}", ":", ",", "attributes", "loc"]
                        .iter()
                        .any(|end| self.peek(end)),
            ),
        });
        self.reset(start);
        decided.unwrap_or(true)
    }
}
