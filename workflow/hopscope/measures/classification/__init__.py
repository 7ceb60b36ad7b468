"""Node classification, by the protocol of the DeepWalk, NetMF and ProNE papers."""
