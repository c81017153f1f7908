"""From a folder of recordings and label files to utterances."""
