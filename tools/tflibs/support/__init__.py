"""What every other package uses: errors, versions, tables and files."""
