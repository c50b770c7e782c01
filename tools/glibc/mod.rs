//! How the program starts on Linux with glibc. This folder has all of shale's `unsafe` code.
//!
//! Before a Rust `main`, the runtime reads `/proc/self/maps` and sets up a second stack, only to
//! name a stack overflow. That is a twentieth of a small compile. So this is a C `main`, which does
//! the two other things that the runtime would have done.
#![expect(unsafe_code, reason = "only libc has these calls")]

mod heap;

use std::ffi::c_int;

// SAFETY: with `no_main`, nothing else has this name. `std` gets the arguments from glibc itself.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: no thread has started, and the only pointer is to a constant string.
    unsafe {
        // A closed pipe is then an error of the write, and does not end the process.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // No file may get the number of a standard stream that is closed.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    heap::prepare();
    shale::cli::run(&shale::Registry::standard()).into()
}
