//! The views: those of one workload, and the panels, which are about the whole input.

use std::rc::Rc;

use podcalc_view::{LoadTopic, PanelKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Breakdown,
    Qos,
    Cgroups,
    Fit,
    Panel(PanelKind),
}

/// Each with its name and its title. Links and the `views` attribute hold the name, so it never changes.
const TABS: &[(Tab, &str, &str)] = &[
    (Tab::Breakdown, "breakdown", "Breakdown"),
    (Tab::Qos, "qos", "QoS"),
    (Tab::Cgroups, "cgroups", "Cgroups"),
    (Tab::Fit, "fit", "Node fit"),
    (Tab::Panel(PanelKind::Quota), "quota", "Quota"),
    (Tab::Panel(PanelKind::Cluster), "nodes", "Nodes"),
    (Tab::Panel(PanelKind::Capacity), "capacity", "Capacity"),
    (Tab::Panel(PanelKind::Compare), "compare", "Compare"),
    (Tab::Panel(PanelKind::Load(LoadTopic::Cpu)), "cpu", "CPU under load"),
    (Tab::Panel(PanelKind::Load(LoadTopic::Memory)), "memory", "Memory under load"),
    (Tab::Panel(PanelKind::Load(LoadTopic::Autoscalers)), "autoscalers", "Autoscalers"),
    (Tab::Panel(PanelKind::Load(LoadTopic::RightSize)), "right-size", "Right-sizing"),
];

impl Tab {
    pub fn named(name: &str) -> Option<Self> {
        TABS.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name)).map(|(tab, ..)| *tab)
    }

    /// Those in a list of names, or all if it names none that this release has.
    pub fn offered(names: &str) -> Rc<[Self]> {
        let mut tabs = Vec::new();
        for tab in names.split(|c: char| c == ',' || c.is_whitespace()).filter_map(Self::named) {
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
        }
        if tabs.is_empty() { TABS.iter().map(|(tab, ..)| *tab).collect() } else { tabs.into() }
    }

    pub fn panel(self) -> Option<PanelKind> {
        if let Self::Panel(kind) = self { Some(kind) } else { None }
    }

    pub fn name(self) -> &'static str {
        TABS.iter().find(|(tab, ..)| *tab == self).map_or("", |(_, name, _)| name)
    }

    pub fn title(self) -> &'static str {
        TABS.iter().find(|(tab, ..)| *tab == self).map_or("", |(.., title)| title)
    }
}
