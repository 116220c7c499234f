//! Windows.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::sync::OnceLock;

use tokio::signal::windows::{CtrlBreak, CtrlC, CtrlClose, ctrl_break, ctrl_c, ctrl_close};
use windows_sys::Win32::Globalization::GetUserDefaultUILanguage;
use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, ENABLE_EXTENDED_FLAGS, ENABLE_MOUSE_INPUT, ENABLE_QUICK_EDIT_MODE, FreeConsole,
    GetConsoleMode, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetConsoleMode, SetStdHandle,
};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, GetCurrentProcess, SetPriorityClass,
};

/// The console's input mode before we changed it.
static USERS_MODE: OnceLock<CONSOLE_MODE> = OnceLock::new();

/// Holds for the processes that are started afterwards too.
pub fn lower_priority() -> io::Result<()> {
    // SAFETY: a process's handle to itself is always valid.
    let done = unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
    if done != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Requests to stop: Ctrl-C, Ctrl-Break, and the closing of the window.
pub struct Signals(CtrlC, CtrlBreak, CtrlClose);

impl Signals {
    pub fn new() -> io::Result<Self> {
        Ok(Self(ctrl_c()?, ctrl_break()?, ctrl_close()?))
    }

    /// Windows lets no process outlive its console.
    pub fn ignore_hangups(&self) -> io::Result<()> {
        Ok(())
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
            _ = self.2.recv() => {}
        }
    }
}

/// Whether the user's language is Japanese.
pub fn prefers_japanese() -> bool {
    const JAPANESE: u16 = 0x411;
    // SAFETY: it touches no memory.
    unsafe { GetUserDefaultUILanguage() == JAPANESE }
}

/// Whether the console was opened for us alone, as by a double click, and so closes when we end.
pub fn has_own_window() -> bool {
    let mut ids = [0; 2];
    // SAFETY: it writes no more ids than it is told there is room for.
    unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) == 1 }
}

/// Closes the window that Task Scheduler opens. Call it before anything is written.
pub fn leave_console() {
    // SAFETY: these calls touch no memory. The handles are forgotten first, or a later write could
    // reach a file that has been given one of their numbers.
    unsafe {
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            SetStdHandle(stream, std::ptr::null_mut());
        }
        FreeConsole();
    }
}

/// Turns QuickEdit off. With it, a click in the window begins a selection, and every thread that
/// reports its progress then waits for somebody to press a key.
pub fn keep_console_flowing() {
    let (Ok(console), mut mode) = (console_input(), 0) else { return };
    // SAFETY: the handle is open, and it writes one integer, which is ours.
    if unsafe { GetConsoleMode(console.as_raw_handle(), &mut mode) } != 0 {
        USERS_MODE.get_or_init(|| mode);
        // Without QuickEdit, mouse input would keep Windows Terminal from selecting.
        set_mode(&console, mode & !(ENABLE_QUICK_EDIT_MODE | ENABLE_MOUSE_INPUT));
    }
}

/// Undoes [`keep_console_flowing`], since the console outlasts us.
pub fn restore_console() {
    if let Some(&mode) = USERS_MODE.get()
        && let Ok(console) = console_input()
    {
        set_mode(&console, mode);
    }
}

/// It is there even if standard input is something else, and fails if we have no console.
fn console_input() -> io::Result<File> {
    File::options().read(true).write(true).open("CONIN$")
}

fn set_mode(console: &File, mode: CONSOLE_MODE) {
    // SAFETY: the handle is open. It fails only if the console has gone, and its mode with it.
    unsafe { SetConsoleMode(console.as_raw_handle(), mode | ENABLE_EXTENDED_FLAGS) };
}
