// TensorFlow's build generates this header from a build setting. A lean build never turns it on.
#pragma once

#define TF_OPTION_REGISTRATION_V2() false
