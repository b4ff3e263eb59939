//! A view says a thing once, and names what it is about so that it cannot be mistaken.

use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Explanation, Overview, Question};

use crate::{containers, node, pod};

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Options::default())
}

fn explanation(text: &str) -> Explanation {
    podcalc_view::explain(&analysis(text), Default::default(), None).unwrap()
}

fn overview(text: &str) -> Overview {
    podcalc_view::answer(&analysis(text), &Question::default(), None).overview
}
