//! Keeps console windows out of sight on Windows. On other systems, this does nothing.
//!
//! flyrail is a console program, because a terminal neither waits for any other kind nor gets its exit status. When it
//! is started from Explorer, Windows therefore gives it a console of its own. The packaged program's manifest asks for
//! none, but only Windows 11 24H2 and later understand that.

use std::process::Command;

/// Closes the console, unless a terminal or another program shares it.
pub fn close_if_own() {
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "the standard library has no way to close a console")]
    // SAFETY: the one pointer is to a list of the stated length, and the other calls take only handles.
    unsafe {
        use windows_sys::Win32::System::Console::{
            FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
            STD_OUTPUT_HANDLE, SetStdHandle,
        };
        if GetConsoleProcessList([0; 2].as_mut_ptr(), 2) != 1 {
            return;
        }
        // The console's handles are about to close. A file that is opened later could get the number of one, and would
        // then receive our messages.
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            if GetConsoleMode(GetStdHandle(stream), &mut 0) != 0 {
                SetStdHandle(stream, std::ptr::null_mut());
            }
        }
        FreeConsole();
    }
}

/// Prepares to run another program, without a console window of its own.
pub fn hidden_command(program: &str) -> Command {
    #[allow(unused_mut, reason = "only Windows changes it")]
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}
