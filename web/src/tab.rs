//! The views: those of one workload, and the panels, which are about the whole input.

use podcalc_view::{LoadTopic, PanelKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Breakdown,
    Qos,
    Cgroups,
    Fit,
    Panel(PanelKind),
}

/// A group of views.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Pod,
    Cluster,
    UnderLoad,
    Changes,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Pod => "Pod",
            Self::Cluster => "Cluster",
            Self::UnderLoad => "Under load",
            Self::Changes => "Changes",
        }
    }
}

/// In the order in which they are offered.
const ALL: [Tab; 13] = [
    Tab::Breakdown,
    Tab::Qos,
    Tab::Cgroups,
    Tab::Fit,
    Tab::Panel(PanelKind::Cluster),
    Tab::Panel(PanelKind::Quota),
    Tab::Panel(PanelKind::Capacity),
    Tab::Panel(PanelKind::Load(LoadTopic::Cpu)),
    Tab::Panel(PanelKind::Load(LoadTopic::Memory)),
    Tab::Panel(PanelKind::Load(LoadTopic::Autoscalers)),
    Tab::Panel(PanelKind::Load(LoadTopic::RightSize)),
    Tab::Panel(PanelKind::Rollouts),
    Tab::Panel(PanelKind::Compare),
];

impl Tab {
    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|tab| tab.name().eq_ignore_ascii_case(name))
    }

    /// Those in a list of names, or all if it names none that this release has.
    pub fn offered(names: &str) -> Vec<Self> {
        let mut tabs = Vec::new();
        for tab in names.split(|c: char| c == ',' || c.is_whitespace()).filter_map(Self::named) {
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
        }
        if tabs.is_empty() { ALL.to_vec() } else { tabs }
    }

    pub fn section(self) -> Section {
        match self.panel() {
            None => Section::Pod,
            Some(PanelKind::Cluster | PanelKind::Quota | PanelKind::Capacity) => Section::Cluster,
            Some(PanelKind::Load(_)) => Section::UnderLoad,
            Some(PanelKind::Rollouts | PanelKind::Compare) => Section::Changes,
        }
    }

    pub fn panel(self) -> Option<PanelKind> {
        if let Self::Panel(kind) = self { Some(kind) } else { None }
    }

    /// Links and the `views` attribute hold the name, so it never changes.
    pub fn name(self) -> &'static str {
        self.name_and_title().0
    }

    pub fn title(self) -> &'static str {
        self.name_and_title().1
    }

    /// Within its section, which says the rest.
    pub fn short_title(self) -> &'static str {
        self.title().trim_end_matches(" under load")
    }

    fn name_and_title(self) -> (&'static str, &'static str) {
        match self {
            Self::Breakdown => ("breakdown", "Breakdown"),
            Self::Qos => ("qos", "QoS"),
            Self::Cgroups => ("cgroups", "Cgroups"),
            Self::Fit => ("fit", "Node fit"),
            Self::Panel(PanelKind::Quota) => ("quota", "Quota"),
            Self::Panel(PanelKind::Cluster) => ("nodes", "Nodes"),
            Self::Panel(PanelKind::Rollouts) => ("rollouts", "Rollouts"),
            Self::Panel(PanelKind::Capacity) => ("capacity", "Capacity"),
            Self::Panel(PanelKind::Compare) => ("compare", "Compare"),
            Self::Panel(PanelKind::Load(LoadTopic::Cpu)) => ("cpu", "CPU under load"),
            Self::Panel(PanelKind::Load(LoadTopic::Memory)) => ("memory", "Memory under load"),
            Self::Panel(PanelKind::Load(LoadTopic::Autoscalers)) => ("autoscalers", "Autoscalers"),
            Self::Panel(PanelKind::Load(LoadTopic::RightSize)) => ("right-size", "Right-sizing"),
        }
    }
}
