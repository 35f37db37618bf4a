//! Files that come through a host's callbacks.

use std::ffi::{CString, OsString, c_char, c_void};
use std::io;
use std::path::Path;
use std::thread;

use railod_world::models::{Files, limits};

use crate::boundary::{Failure, Handle, In, destroy, guard};
use crate::status::RailodStatus;

/// Takes a callback's answer. It is railod's, and lasts until the callback returns.
#[derive(Default)]
pub struct RailodSink {
    pieces: Vec<Vec<u8>>,
    length: usize,
}

/// A host's own files, such as those of an archive. Paths use forward slashes.
///
/// The callbacks run on railod's threads, several at once, until `release` does. They must not throw.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodFiles {
    /// Is passed to each callback.
    pub user: *mut c_void,
    /// Writes a file's bytes to the sink, in any number of pieces. False if it cannot be read.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            sink: Handle<RailodSink>,
        ) -> bool,
    >,
    /// Writes each name in a folder to the sink, with no zero after it. False if it is no folder.
    pub list: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            sink: Handle<RailodSink>,
        ) -> bool,
    >,
    /// Optional. It is called once, when neither the depot nor anything loaded by it is left.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

/// Copies a piece of a file, or one name, into a sink. All of them together may have 128 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sink_write(
    sink: Handle<RailodSink>,
    bytes: In<u8>,
    length: usize,
) -> RailodStatus {
    guard(|| {
        sink.write(|sink| {
            sink.length = sink.length.saturating_add(length);
            sink.check().map_err(Failure::invalid)?;
            sink.pieces.push(bytes.slice(length)?.to_vec());
            Ok(())
        })
    })
}

impl RailodSink {
    fn check(&self) -> io::Result<()> {
        let message = || format!("over the limit of {} MiB in a file", limits::FILE_BYTES >> 20);
        (self.length <= limits::FILE_BYTES).then_some(()).ok_or_else(|| io::Error::other(message()))
    }
}

pub(crate) struct HostFiles(pub(crate) RailodFiles);

// SAFETY: the header tells the host that its callbacks run on any thread, several at once.
unsafe impl Send for HostFiles {}
// SAFETY: the same.
unsafe impl Sync for HostFiles {}

type Callback =
    Option<unsafe extern "C" fn(*mut c_void, *const c_char, Handle<RailodSink>) -> bool>;

impl HostFiles {
    /// Each call gets a thread that then ends. Mono cannot exit while a thread that has run managed
    /// code is still alive, and the threads that load never end.
    fn ask(&self, callback: Callback, path: &Path) -> io::Result<Vec<Vec<u8>>> {
        thread::scope(|scope| {
            let asking =
                thread::Builder::new().spawn_scoped(scope, || self.ask_here(callback, path))?;
            asking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn ask_here(&self, callback: Callback, path: &Path) -> io::Result<Vec<Vec<u8>>> {
        let callback = callback.ok_or(io::ErrorKind::Unsupported)?;
        let path = CString::new(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))?;
        let sink = Handle::new(RailodSink::default()).map_err(|_| io::ErrorKind::OutOfMemory)?;
        // SAFETY: the host gave this function for these arguments, and `release` has not been called.
        let is_found = unsafe { callback(self.0.user, path.as_ptr(), sink) };
        let answer = sink.write(|sink| Ok(std::mem::take(sink)));
        _ = destroy(sink.number());
        let answer =
            answer.map_err(|_| io::Error::other("the callback did not leave its sink alone"))?;
        answer.check()?;
        if is_found { Ok(answer.pieces) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

impl Files for HostFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.ask(self.0.read, path)?.concat())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let names = self.ask(self.0.list, folder)?;
        Ok(names.iter().map(|name| String::from_utf8_lossy(name).into_owned().into()).collect())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.ask(self.0.list, path).is_ok()
    }
}

impl Drop for HostFiles {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: the host gave this function for this argument, and nothing uses it afterwards.
            unsafe { release(self.0.user) }
        }
    }
}
