//! What must hold for any input. Each case comes from its seed, which a failure prints.

mod agreement;
mod editing;
mod fixes;
mod garbling;
mod links;
mod placement;
mod spelling;
mod styles;
mod working;

use fastrand::Rng;
use podcalc_core::{Analysis, Analyzer, Source};

fn for_seeds(count: u64, mut check: impl FnMut(&mut Rng)) {
    for seed in 0..count {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Default::default())
}
