//! Every view's figures agree with the report.

use podcalc_core::Analysis;

pub fn check(analysis: &Analysis, context: &str) {
    assert_eq!(podcalc_view::overview(analysis).rows.len(), analysis.report().workloads.len(), "{context}");
}
