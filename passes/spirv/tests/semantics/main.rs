//! No pass changes what a program computes. Seeded random programs are run before and after each.

mod evaluator;
mod generator;

use shale_ir::pass::{PassInfo, PassState};
use shale_ir::text::{PrintOptions, print};
use shale_ir::{Ir, verify};

use self::generator::Random;

/// `SHALE_SEEDS` asks for more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SHALE_SEEDS")
        .map_or(25, |count| count.parse().expect("SHALE_SEEDS is a number"))
}

fn all_passes() -> Vec<&'static PassInfo> {
    [shale_passes::PASSES, shale_passes_spirv::PASSES].concat()
}

fn check(seed: u64, passes: &[&'static PassInfo]) {
    let (mut ir, mut state) = (Ir::new(), PassState::default());
    let module = generator::program(&mut ir, seed);
    verify(&ir, module).expect("the generator makes valid programs");
    let run = |ir: &Ir| [0, 1, 2].map(|input| evaluator::run(ir, module, seed * 3 + input));
    let expected = run(&ir);
    for pass in passes {
        let before = ir.clone_op(module);
        let result = state
            .run(&mut ir, pass, &[], module)
            .and_then(|()| verify(&ir, module));
        let show = || {
            format!(
                "seed {seed}, {} on\n{}",
                pass.name,
                print(&ir, before, PrintOptions::default())
            )
        };
        assert_eq!(result, Ok(()), "{}", show());
        assert_eq!(run(&ir), expected, "{}", show());
    }
}

#[test]
fn each_step_of_the_optimizer_keeps_the_results() {
    let pipeline = shale_passes_spirv::PIPELINES
        .iter()
        .find(|pipeline| pipeline.name == "spirv-simplify")
        .unwrap();
    let names = pipeline.text.split([',', ' ', '(', ')']);
    let steps: Vec<_> = names
        .filter_map(|name| all_passes().into_iter().find(|pass| pass.name == name))
        .collect();
    assert!(steps.len() > 10);
    seeds().for_each(|seed| check(seed, &steps));
}

#[test]
fn passes_in_any_order_keep_the_results() {
    let passes = all_passes();
    for seed in seeds() {
        let mut random = Random::new(!seed);
        check(seed, &[(); 24].map(|()| random.pick(&passes)));
    }
}
