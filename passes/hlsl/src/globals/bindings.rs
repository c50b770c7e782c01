//! Gives each resource its descriptor set and binding, by DXC's rules.
//!
//! Bindings are handed out in three rounds, each in the order of declaration: those that the source
//! or a flag states, those that follow from registers, and then the lowest that are still free.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shale_hlsl::{Binding, Descriptor, RegisterClass, VulkanOptions};
use shale_ir::{Diagnostic, Ir, Location, Result};

/// What asks for a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claimant {
    Resource,
    /// The counter of the buffer whose [`Binding`] the request has.
    Counter,
    /// `$Globals`.
    Globals,
    /// A descriptor heap, and where a flag puts it.
    Heap(Option<Descriptor>),
}

/// A request for `count` bindings in a row.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub claimant: Claimant,
    pub binding: Binding,
    pub class: RegisterClass,
    pub count: u32,
    pub location: Location,
}

/// The first descriptor of each request.
pub fn assign(ir: &Ir, options: &VulkanOptions, requests: &[Request]) -> Result<Vec<Descriptor>> {
    let mut sets: FxHashMap<u32, Occupied> = FxHashMap::default();
    let mut fixed = Vec::with_capacity(requests.len());
    for request in requests {
        let descriptor = fixed_descriptor(options, request)
            .map_err(|error| error.at(request.location.place(ir)))?;
        // As in DXC, it is up to whoever places `$Globals` to keep its binding free.
        if let Some(Descriptor { binding, set }) =
            descriptor.filter(|_| request.claimant != Claimant::Globals)
        {
            sets.entry(set).or_default().take(binding, request.count);
        }
        fixed.push(descriptor);
    }
    let lowest_free = |(request, fixed): (&Request, Option<Descriptor>)| {
        fixed.unwrap_or_else(|| {
            let set = set_of(options, request);
            let has_class = matches!(request.claimant, Claimant::Resource | Claimant::Globals);
            let start = if options.auto_shift && has_class {
                shift(options, request.class, set)
            } else {
                0
            };
            Descriptor {
                binding: sets
                    .entry(set)
                    .or_default()
                    .take_lowest(start, request.count),
                set,
            }
        })
    };
    Ok(requests.iter().zip(fixed).map(lowest_free).collect())
}

fn set_of(options: &VulkanOptions, request: &Request) -> u32 {
    let Binding {
        binding,
        set,
        space,
        ..
    } = request.binding;
    match request.claimant {
        Claimant::Heap(_) => 0,
        _ if binding.is_some() => set.unwrap_or(options.default_space),
        _ => space.unwrap_or(options.default_space),
    }
}

fn shift(options: &VulkanOptions, class: RegisterClass, space: u32) -> u32 {
    let last = |space| {
        options
            .shifts
            .iter()
            .rfind(|shift| shift.class == class && shift.space == space)
    };
    last(Some(space))
        .or_else(|| last(None))
        .map_or(0, |shift| shift.amount)
}

/// The descriptor that a flag, an attribute or a register gives.
fn fixed_descriptor(options: &VulkanOptions, request: &Request) -> Result<Option<Descriptor>> {
    let set = set_of(options, request);
    let in_set = |binding| Descriptor { binding, set };
    let by_table = !options.register_bindings.is_empty();
    Ok(match request.claimant {
        Claimant::Heap(descriptor) => descriptor,
        Claimant::Counter => request.binding.counter.map(in_set),
        Claimant::Globals if by_table && options.globals.is_none() => {
            return Err(Diagnostic::error(
                "-fvk-bind-register needs -fvk-bind-globals to place $Globals",
            ));
        }
        Claimant::Globals => options.globals.map(|Descriptor { binding, set }| {
            let shift = if options.auto_shift {
                shift(options, request.class, set)
            } else {
                0
            };
            Descriptor {
                binding: binding.wrapping_add(shift),
                set,
            }
        }),
        Claimant::Resource if by_table => Some(look_up_register(options, request.binding)?),
        Claimant::Resource => {
            let shifted = request.binding.register.map(|register| {
                let class = if request.binding.combined {
                    RegisterClass::T
                } else {
                    register.class
                };
                register.number.wrapping_add(shift(options, class, set))
            });
            request.binding.binding.or(shifted).map(in_set)
        }
    })
}

fn look_up_register(options: &VulkanOptions, binding: Binding) -> Result<Descriptor> {
    let Some(register) = binding.register else {
        return Err(Diagnostic::error(
            "-fvk-bind-register needs a register on every resource",
        ));
    };
    let space = binding.space.unwrap_or(options.default_space);
    let row = options
        .register_bindings
        .iter()
        .rfind(|row| row.register == register && row.space == space);
    row.map(|row| row.descriptor).ok_or_else(|| {
        let (letter, number) = (register.class.keyword(), register.number);
        Diagnostic::error(format!(
            "no -fvk-bind-register is given for register({letter}{number}, space{space})"
        ))
    })
}

/// The bindings of one set that are taken, as runs from a start to an end that never touch.
#[derive(Default)]
struct Occupied(BTreeMap<u32, u32>);

impl Occupied {
    fn take(&mut self, mut start: u32, count: u32) {
        let mut end = start.saturating_add(count);
        while let Some((&first, &past)) = self
            .0
            .range(..=end)
            .next_back()
            .filter(|run| *run.1 >= start)
        {
            (start, end) = (start.min(first), end.max(past));
            self.0.remove(&first);
        }
        self.0.insert(start, end);
    }

    fn take_lowest(&mut self, from: u32, count: u32) -> u32 {
        let mut start = self
            .0
            .range(..=from)
            .next_back()
            .map_or(from, |run| from.max(*run.1));
        for (&first, &past) in self.0.range(start..) {
            if first - start >= count {
                break;
            }
            start = past;
        }
        self.take(start, count);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::Occupied;

    #[test]
    fn a_run_goes_in_the_first_gap_that_is_long_enough() {
        let mut occupied = Occupied::default();
        occupied.take(3, 1);
        let taken = [5, 2, 1, 1].map(|count| occupied.take_lowest(0, count));
        assert_eq!(taken, [4, 0, 2, 9]);
        assert_eq!(occupied.take_lowest(20, 1), 20);
    }
}
