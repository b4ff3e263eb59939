"""What every observer needs: binaries, a control plane, cases and objects."""
