#[derive(clap::Args)]
pub(crate) struct Bake {}
impl Bake {
    pub(crate) fn run(self, _: &crate::console::Console) -> anyhow::Result<()> {
        anyhow::bail!("not yet")
    }
}
