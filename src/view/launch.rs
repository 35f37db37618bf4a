//! Starting with no command: from a desktop, or with something dropped on the program.

use std::path::PathBuf;

use anyhow::Result;
use rfd::{MessageDialog, MessageLevel};

use super::{opener, run_window, viewer_of};
use crate::console::{Console, plain};
use crate::stage::StageArgs;

const SIZE: glam::UVec2 = glam::uvec2(1280, 720);

pub(crate) struct Launch {
    target: Option<PathBuf>,
    is_from_desktop: bool,
}

impl Launch {
    /// `None` if the arguments are for `commands` to parse, as no arguments in a terminal are.
    pub(crate) fn without_command(commands: &clap::Command) -> Option<Self> {
        let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
        let is_command = |word: &str| {
            word == "help" || word.starts_with('-') || commands.find_subcommand(word).is_some()
        };
        let is_from_desktop = is_from_desktop();
        let opens = paths.first().map_or(is_from_desktop, |first| {
            !is_command(&first.to_string_lossy()) && paths.iter().all(|path| path.exists())
        });
        opens.then(|| Self { target: paths.into_iter().next(), is_from_desktop })
    }

    /// The window comes first, so that it can show the loading and whatever goes wrong with it.
    pub(crate) fn run(self) -> Result<()> {
        #[cfg(windows)]
        if self.is_from_desktop {
            close_console();
        }
        let viewer = viewer_of(None, StageArgs::plain(SIZE), &Console::new(false));
        let outcome = viewer.and_then(|mut viewer| {
            viewer.opener.is_shown = true;
            self.target.into_iter().for_each(|target| opener::request(&mut viewer, target));
            run_window(viewer, SIZE)
        });
        if let Some(error) = outcome.as_ref().err().filter(|_| self.is_from_desktop) {
            let dialog = MessageDialog::new().set_level(MessageLevel::Error).set_title("railod");
            dialog.set_description(plain(format!("{error:#}"))).show();
        }
        outcome
    }
}

#[cfg(not(windows))]
fn is_from_desktop() -> bool {
    use std::io::{IsTerminal, stderr, stdin, stdout};
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    has_display && !(stdin().is_terminal() || stdout().is_terminal() || stderr().is_terminal())
}

/// Explorer makes a console for the program alone, where a shell shares its own.
#[cfg(windows)]
#[expect(unsafe_code)]
fn is_from_desktop() -> bool {
    let mut process = 0;
    // SAFETY: there is room for the one id that is asked for.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(&raw mut process, 1) == 1 }
}

#[cfg(windows)]
#[expect(unsafe_code)]
fn close_console() {
    use windows_sys::Win32::System::Console::{
        FreeConsole, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };
    // SAFETY: nothing holds the console's handles yet. They are forgotten, as a file may get their numbers.
    unsafe {
        FreeConsole();
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            SetStdHandle(stream, std::ptr::null_mut());
        }
    }
}
