//! The answers as Markdown.

use podcalc_core::Analysis;
use podcalc_view::export::{self, Summary};

use crate::args::Args;
use crate::selection::Selection;

pub fn render(analysis: &Analysis, args: &Args, unread_files: &[String]) -> Result<String, String> {
    let overview = podcalc_view::overview(analysis);
    let selection = Selection::new(analysis, args)?;
    let explanations: Vec<_> = selection.explanations().collect();
    let panels = selection.requested_panels();
    let summary =
        Summary { with_table: args.workload.is_none(), explanations: &explanations, panels: &panels, unread_files };
    Ok(export::markdown_of(analysis, &overview, &summary))
}
