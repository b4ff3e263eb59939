//! Everything that can happen to the page. The views know none of it: they get callbacks that send these.

use gloo::file::FileList;
use podcalc_core::Options;
use podcalc_view::{Answer, Baseline, FixRequest, TableSettings, WorkloadId};
use yew::AttrValue;

use super::lesson::LessonAction;
use crate::examples_menu::Choice;
use crate::export::{Delivery, Format};
use crate::files::ReadFile;
use crate::host::Failure;
use crate::lessons::LessonList;
use crate::link::OpenView;
use crate::store::Saved;
use crate::tab::Tab;

pub enum Action {
    Edited {
        /// Nothing of the old text is left.
        replaced: bool,
    },
    Answered(Result<Box<Answer>, Failure>),
    /// The engine is taking its time.
    Slow,
    Saved(Saved),

    SetOptions(Box<Options>),
    /// Makes the text, as it is now, the baseline.
    PinBaseline,
    SetBaseline(Option<Baseline>),
    SetTable(TableSettings),
    ShowMoreRows,
    ShowMoreSuggestions,
    ShowTab(Tab),
    /// `None` shows the table of all workloads.
    ShowWorkload(Option<WorkloadId>),
    /// Opens a workload on one of its tabs.
    OpenWorkload(WorkloadId, Tab),
    ShowNode(String),
    /// Back or Forward has led to this view.
    Returned(Box<OpenView>),

    /// By the tab's place in its row.
    ShowFile(usize),
    CloseFile(usize),
    NewFile,
    /// Goes back to the text that an element or a frame opened with.
    Reset,

    Choose(Choice),
    /// Adds a document below the text.
    Append(AttrValue),
    Fix(FixRequest),
    /// From the editor: one of the fixes of a notice in the latest answer.
    FixAtMark {
        notice: usize,
        choice: usize,
    },
    Fixed {
        is_applied: bool,
    },
    AddPool(Box<podcalc_view::PoolForm>),
    /// With why the pool was not added.
    PoolRefused(String),
    OpenFiles(FileList),
    FilesRead(Result<Vec<ReadFile>, String>),
    Clear,
    Undo,
    DismissToast,
    Highlight(Vec<u32>),
    GoToLine(u32),

    /// `None` shows the answers again.
    ShowLessonList(Option<LessonList>),
    Lesson(LessonAction),

    ShowShare(bool),
    Export(&'static Format),
    Exported(Result<Delivery, String>),
    LeaveLink,
    /// Leaves the link, with its text as the draft.
    KeepAsDraft,
}
