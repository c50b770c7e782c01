//! Random functions with structured control flow, as SPIR-V assembly. Any value that dominates a
//! point may be used there, so values leave constructs by every kind of exit.

use std::fmt::Write;

/// A seeded generator of small numbers.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(0x1405_7b7e_f767_814f);
        (self.0 >> 33) as usize % bound
    }
}

#[derive(Default)]
struct Block {
    /// Each block that branches here, with the values that dominate its end.
    incoming: Vec<(usize, Vec<String>)>,
    phis: Vec<String>,
    code: String,
}

#[derive(Clone, Copy, Default)]
struct Exits {
    of_loop: Option<[usize; 2]>,
    of_switch: Option<usize>,
}

struct Generator {
    random: Random,
    blocks: Vec<Block>,
    order: Vec<usize>,
    /// The block being written, unless the last one has ended.
    current: Option<usize>,
    visible: Vec<String>,
    values: usize,
}

/// A module whose function takes an integer, always ends, and returns an integer.
pub fn module(seed: u64) -> String {
    let visible = ["%x", "%c1", "%c3"].map(String::from).into();
    let blocks = vec![Block::default()];
    let mut generator = Generator {
        random: Random(seed),
        blocks,
        order: vec![0],
        current: Some(0),
        visible,
        values: 0,
    };
    generator.statements(Exits::default(), 0);
    generator.leave();
    let mut text = String::from(
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\
         OpDecorate %f LinkageAttributes \"f\" Export\n\
         %int = OpTypeInt 32 0\n%bool = OpTypeBool\n%type = OpTypeFunction %int %int\n\
         %c0 = OpConstant %int 0\n%c1 = OpConstant %int 1\n%c2 = OpConstant %int 2\n%c3 = OpConstant %int 3\n\
         %f = OpFunction %int None %type\n%x = OpFunctionParameter %int\n",
    );
    for &label in &generator.order {
        let Block {
            incoming,
            phis,
            code,
        } = &generator.blocks[label];
        _ = writeln!(text, "%b{label} = OpLabel");
        for phi in phis {
            _ = write!(text, "{phi} = OpPhi %int");
            for (position, (source, visible)) in incoming.iter().enumerate() {
                let counted = if position == 0 {
                    "%c0".to_owned()
                } else {
                    format!("{phi}_next")
                };
                let any =
                    &visible[visible.len() - 1 - generator.random.below(visible.len().min(4))];
                _ = write!(
                    text,
                    " {} %b{source}",
                    if phi.starts_with("%count") {
                        &counted
                    } else {
                        any
                    }
                );
            }
            text += "\n";
        }
        text += code;
    }
    text + "OpFunctionEnd\n"
}

impl Generator {
    fn line(&mut self, line: String) {
        self.current
            .into_iter()
            .for_each(|block| _ = writeln!(self.blocks[block].code, "{line}"));
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.values += 1;
        format!("%{stem}{}", self.values)
    }

    fn pick(&mut self) -> String {
        self.visible[self.visible.len() - 1 - self.random.below(self.visible.len().min(6))].clone()
    }

    fn compute(&mut self, instruction: &str, one: String, other: String) -> String {
        let value = self.fresh("v");
        self.line(format!("{value} = {instruction} {one} {other}"));
        value
    }

    fn low_bits(&mut self) -> String {
        let value = self.pick();
        self.compute("OpBitwiseAnd %int", value, "%c3".into())
    }

    fn condition(&mut self) -> String {
        let bits = self.low_bits();
        self.compute("OpULessThan %bool", bits, "%c2".into())
    }

    fn label(&mut self) -> usize {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    fn end(&mut self, terminator: String, targets: &[usize]) {
        self.line(terminator);
        let Some(source) = self.current.take() else {
            return;
        };
        for &target in targets {
            if self.blocks[target]
                .incoming
                .iter()
                .all(|(known, _)| *known != source)
            {
                self.blocks[target]
                    .incoming
                    .push((source, self.visible.clone()));
            }
        }
    }

    fn jump(&mut self, target: usize) {
        self.end(format!("OpBranch %b{target}"), &[target]);
    }

    fn leave(&mut self) {
        let value = self.pick();
        self.end(format!("OpReturnValue {value}"), &[]);
    }

    /// Goes on in `label`. Returns whether anything branches there.
    fn start(&mut self, label: usize) -> bool {
        self.order.push(label);
        self.current = Some(label);
        let incoming = &self.blocks[label].incoming;
        let Some((_, first)) = incoming.first() else {
            return false;
        };
        self.visible = first
            .iter()
            .filter(|&value| incoming.iter().all(|(_, visible)| visible.contains(value)))
            .cloned()
            .collect();
        for _ in 0..self.random.below(3) {
            let phi = self.fresh("phi");
            self.blocks[label].phis.push(phi.clone());
            self.visible.push(phi);
        }
        true
    }

    fn merge(&mut self, label: usize) {
        if !self.start(label) {
            self.end("OpUnreachable".into(), &[]);
        }
    }

    fn statements(&mut self, exits: Exits, depth: usize) {
        for _ in 0..1 + self.random.below(4) {
            let targets: Vec<usize> = exits
                .of_loop
                .into_iter()
                .flatten()
                .chain(exits.of_switch)
                .collect();
            let exit = targets
                .get(self.random.below(targets.len().max(1)))
                .copied();
            match (self.random.below(if depth < 4 { 14 } else { 8 }), exit) {
                _ if self.current.is_none() => return,
                (0, Some(exit)) => self.jump(exit),
                (1, Some(exit)) => {
                    let (condition, next) = (self.condition(), self.label());
                    self.end(
                        format!("OpBranchConditional {condition} %b{exit} %b{next}"),
                        &[exit, next],
                    );
                    self.start(next);
                }
                (2, _) if depth > 1 => self.leave(),
                (8..11, _) => self.selection(exits, depth + 1),
                (11..13, _) => self.repetition(depth + 1),
                (13, _) => self.switch(exits, depth + 1),
                (choice, _) => {
                    let (one, other) = (self.pick(), self.pick());
                    let value = self.compute(
                        ["OpIAdd %int", "OpIMul %int", "OpISub %int"][choice % 3],
                        one,
                        other,
                    );
                    self.visible.push(value);
                }
            }
        }
    }

    fn selection(&mut self, exits: Exits, depth: usize) {
        let (condition, [yes, no, merge]) = (self.condition(), [(); 3].map(|()| self.label()));
        let others = [no, no, merge]
            .into_iter()
            .chain(exits.of_loop.into_iter().flatten());
        let other = others.cycle().nth(self.random.below(15)).unwrap_or(no);
        self.line(format!("OpSelectionMerge %b{merge} None"));
        self.end(
            format!("OpBranchConditional {condition} %b{yes} %b{other}"),
            &[yes, other],
        );
        for arm in [yes].into_iter().chain((other == no).then_some(no)) {
            self.start(arm);
            self.statements(exits, depth);
            self.jump(merge);
        }
        self.merge(merge);
    }

    fn switch(&mut self, exits: Exits, depth: usize) {
        let (selector, [first, second, default, merge]) =
            (self.low_bits(), [(); 4].map(|()| self.label()));
        self.line(format!("OpSelectionMerge %b{merge} None"));
        self.end(
            format!("OpSwitch {selector} %b{default} 0 %b{first} 1 %b{second} 2 %b{merge}"),
            &[first, second, default, merge],
        );
        for case in [first, second, default] {
            self.start(case);
            self.statements(
                Exits {
                    of_switch: Some(merge),
                    ..exits
                },
                depth,
            );
            let falls_through = case == first && self.random.below(2) == 0;
            self.jump(if falls_through { second } else { merge });
        }
        self.merge(merge);
    }

    fn repetition(&mut self, depth: usize) {
        let ([header, body, continuing, merge], count) =
            ([(); 4].map(|()| self.label()), self.fresh("count"));
        self.jump(header);
        self.start(header);
        self.blocks[header].phis.push(count.clone());
        self.visible.push(count.clone());
        let (in_header, tests_first) = (self.visible.clone(), self.random.below(2) == 0);
        let more = self.compute("OpULessThan %bool", count.clone(), "%c2".into());
        let test = |target| format!("OpBranchConditional {more} %b{target} %b{merge}");
        self.line(format!("OpLoopMerge %b{merge} %b{continuing} None"));
        if tests_first {
            self.end(test(body), &[body, merge])
        } else {
            self.jump(body)
        }
        self.start(body);
        self.statements(
            Exits {
                of_loop: Some([merge, continuing]),
                of_switch: None,
            },
            depth,
        );
        self.jump(continuing);
        let is_reached = self.start(continuing);
        if !is_reached {
            self.visible = in_header;
        }
        self.line(format!("{count}_next = OpIAdd %int {count} %c1"));
        if tests_first || !is_reached {
            self.jump(header)
        } else {
            self.end(test(header), &[header, merge])
        }
        self.merge(merge);
    }
}
