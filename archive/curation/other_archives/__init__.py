"""Take in what another archive has exported, and follow its decisions. Its records keep their ids."""
