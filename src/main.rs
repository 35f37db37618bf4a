//! The `railod` command.

#![allow(rustdoc::broken_intra_doc_links, reason = "comments on flags are help text")]

mod args;
mod backups;
#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "bake")]
mod bake_route;
mod bench;
mod check;
mod console;
mod demo;
mod info;
mod life_size;
mod lights;
mod load;
mod progress;
mod render;
mod samples;
mod shell;
#[cfg(feature = "bake")]
mod shrunk;
mod stage;
mod table;
mod trace;
mod unused;
#[cfg(feature = "view")]
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::console::{Console, plain};
use crate::unused::unused;

/// Level of detail and lighting for train simulators
#[derive(Parser)]
#[command(
    version,
    after_help = "New here? Try `railod demo`, then `railod check` on a train folder or a route."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON alone on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Exit with status 1 if there is a warning
    #[arg(long, global = true)]
    deny_warnings: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Draw the built-in sample, and leave its files to edit
    Demo(demo::Demo),
    /// Say what is in each model or route file
    Info(info::Info),
    /// List the faults of a train or a route, and what makes it slow
    Check(check::Check),
    /// Draw one picture of a train, a model, a route or a scene
    Render(render::Render),
    /// Open a train, a model, a route or a scene in a window
    #[cfg(feature = "view")]
    View(view::View),
    /// Follow one car's level along a camera path
    Trace(trace::Trace),
    /// Give each light's effect at a point of a scene
    Lights(lights::Lights),
    /// Make a faster train or route: distant models and a lod.cfg, or a copy for OpenBVE
    #[cfg(feature = "bake")]
    Bake(bake::Bake),
    /// Time frames under each preset
    Bench(bench::Bench),
    /// Print a completion script for a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    quieten_mesa();
    #[cfg(feature = "view")]
    if let Some(launch) = view::Launch::without_command(&Cli::command()) {
        return Console::new(false).finish(launch.run(), false);
    }
    let cli = match shell::arguments() {
        Ok(arguments) => parse(&arguments),
        Err(error) => return Console::new(false).finish(Err(error.into()), false),
    };
    let console = Console::new(cli.json);
    let outcome = match cli.command {
        Command::Demo(command) => command.run(&console),
        Command::Info(command) => command.run(&console),
        Command::Check(command) => command.run(&console),
        Command::Render(command) => command.run(&console),
        #[cfg(feature = "view")]
        Command::View(command) => command.run(&console),
        Command::Trace(command) => command.run(&console),
        Command::Lights(command) => command.run(&console),
        #[cfg(feature = "bake")]
        Command::Bake(command) => command.run(&console),
        Command::Bench(command) => command.run(&console),
        Command::Completions { .. } if cli.json => {
            Err(unused("--json", "a completion script is not JSON").into())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "railod", &mut script);
            console.print(String::from_utf8_lossy(&script))
        }
    };
    console.finish(outcome, cli.deny_warnings)
}

/// clap quotes a bad argument as it is, and a shell's `*` can make any file's name an argument.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        let arguments = arguments.iter().map(|argument| plain(argument.to_string_lossy()));
        let unquoted = || clap::Error::new(error.kind());
        Cli::try_parse_from(arguments).err().unwrap_or_else(unquoted).exit()
    })
}

/// With no desktop, Mesa's device-selection layer looks for Wayland and prints an error that means nothing.
#[expect(unsafe_code)]
fn quieten_mesa() {
    let unset = |name| std::env::var_os(name).is_none();
    if cfg!(target_os = "linux")
        && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(unset)
    {
        // SAFETY: this runs first in `main`, so no other thread can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
