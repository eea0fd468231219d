/// Compiling a fight makes many small allocations, which this does far more quickly than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    duelwright::main()
}
