"""What tflibs asks of the machine that it runs on."""
