//! What the nodes cost a month, and which instance types would cost least.

mod best_type;
mod bill;
mod chart;
mod words;

use podcalc_core::facts::cost::{BestTypes, Bill};
use podcalc_core::stages::node::instances;
use podcalc_core::stages::order::distinct;
use podcalc_yaml::count;
use serde::{Deserialize, Serialize};

pub(crate) use words::{about_usd, change_in_usd, price_basis, rounded_usd, usd};

use crate::{Context, NodeSpec, Phrase, Section};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostView {
    /// The total by pool, and then by namespace and by workload.
    pub bill: Vec<Section>,
    pub best_types: Vec<BestTypesView>,
    /// Where the prices come from, and what they leave out.
    pub notes: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestTypesView {
    pub section: Section,
    /// For each row of its table, the new node that the row stands for. Empty for a pool, whose type is in the text.
    pub choices: Vec<NodeSpec>,
}

impl CostView {
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.bill.iter().chain(self.best_types.iter().map(|best| &best.section))
    }
}

pub(crate) fn cost(context: Context<'_>) -> CostView {
    let bill = Bill::of(&context);
    let (searches, other_pools) = BestTypes::of(&context);
    let mut view = CostView { notes: best_type::conditions(&searches), ..CostView::default() };
    if bill.is_priced() || searches.is_empty() {
        view.bill = bill::sections(context, &bill);
    }
    for best in &searches {
        view.best_types.push(best_type::view(context, best));
    }
    if other_pools > 0 {
        let pools = count(other_pools, "smaller pool");
        view.notes.push(format!("podcalc did not look for cheaper types for {pools}.").into());
    }
    let providers = bill.lists.iter().copied().chain(searches.iter().map(|best| best.provider));
    let credits = distinct(providers.filter_map(instances::price_list).map(words::credit));
    if !credits.is_empty() {
        view.notes.extend(credits.into_iter().map(Phrase::from));
        view.notes.push(words::own_prices().into());
    }
    view
}
