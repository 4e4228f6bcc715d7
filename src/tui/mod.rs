pub fn yield_to_the_screen() {}
pub fn explore(_: crate::settings::Input, _: crate::settings::Settings, _: bool) -> crate::error::Result<u8> {
    Ok(0)
}
