//! The cgroup tree. Each file opens into its derivation.

use podcalc_core::{CgroupVersion, CpuWeight};
use podcalc_view::{CgroupFile, CgroupLevel, Cgroups, Overview};
use yew::prelude::*;

use crate::app::Page;
use crate::examples::{SAMPLE_KUBELET, SAMPLE_NODE};
use crate::toolbar::option_picker;
use crate::widgets::{append_button, footer, lines, prose, sentences, swatch};

pub fn view(page: &Page, cgroups: &Cgroups, overview: &Overview) -> Html {
    let runtimes =
        [(CpuWeight::Quadratic, "runc 1.3.2+, crun 1.23+".into()), (CpuWeight::Linear, "older runc or crun".into())];
    html! {
        <>
            <div class="controls">
                <span>{ prose(&cgroups.basis) }</span>
                if page.options.cgroup == CgroupVersion::V2 || cgroups.is_systemd {
                    { option_picker(page, "Container runtime", runtimes.into(), |options| &mut options.cpu_weight) }
                }
            </div>
            <div class="tree">{ branches(&cgroups.levels) }</div>
            <div class="offers">
                if overview.node_names.is_empty() {
                    { append_button(page, SAMPLE_NODE, "Add a sample Node") }
                }
                if !cgroups.has_kubelet {
                    { append_button(page, SAMPLE_KUBELET, "Add a sample KubeletConfiguration") }
                }
            </div>
            { footer(page, &cgroups.footer) }
        </>
    }
}

/// `levels` starts with the first of some siblings, each followed by all that is below it.
fn branches(levels: &[CgroupLevel]) -> Html {
    let Some(first) = levels.first() else { return Html::default() };
    html! {
        <ul>
            for branch in levels.chunk_by(|_, next| next.depth > first.depth) {
                <li>{ level(&branch[0]) }{ branches(&branch[1..]) }</li>
            }
        </ul>
    }
}

fn level(level: &CgroupLevel) -> Html {
    let (minor, major): (Vec<_>, Vec<_>) = level.files.iter().partition(|file| file.is_minor);
    html! {
        <details class={classes!("level", level.is_own.then_some("own"))} open={level.is_own}>
            <summary>{ swatch(level.container) }<strong>{ &level.title }</strong>{ " " }<span class="aside">{ &level.about }</span></summary>
            <code class="path">{ &level.path }</code>
            { for major.into_iter().map(file) }
            if !minor.is_empty() {
                <details class="minor">
                    <summary>{ format!("{} more, unchanged by this input", minor.len()) }</summary>
                    { for minor.into_iter().map(file) }
                </details>
            }
        </details>
    }
}

fn file(file: &CgroupFile) -> Html {
    let from: Vec<u32> = file.working.iter().flat_map(|step| &step.lines).copied().collect();
    html! {
        <details class="file">
            <summary data-lines={lines(&from)}>
                <code>{ &file.name }</code>
                <samp>{ file.value.as_deref().unwrap_or("?") }</samp>
                <span class="aside">{ prose(&file.meaning) }</span>
            </summary>
            { sentences("steps", &file.working) }
        </details>
    }
}
