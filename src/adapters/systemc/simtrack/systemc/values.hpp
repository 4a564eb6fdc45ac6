/* Part of <simtrack/systemc.hpp>: a signal's value as a number, and as text where a double cannot hold it. */
#ifndef SIMTRACK_SYSTEMC_VALUES_HPP
#define SIMTRACK_SYSTEMC_VALUES_HPP

#include <systemc>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>
#include <type_traits>

namespace simtrack
{
namespace systemc
{
namespace detail
{

struct reading {
    double number;
    std::string text; /* empty if the number is exact */
};

constexpr double first_inexact = 9007199254740992.0; /* 2^53, to which its successor rounds */

/** From '0', '1', 'X' and 'Z', the highest first. A value with an X or Z is -1. */
inline reading from_bits(const std::string &bits)
{
    if (bits.find_first_not_of("01") != std::string::npos)
        return {-1, ""};
    double number = 0;
    for (char bit : bits)
        number = 2 * number + (bit == '1');
    if (number < first_inexact)
        return {number, ""};
    std::string text = "0x";
    unsigned digit = 0;
    for (std::size_t i = bits.find('1'); i < bits.size(); i++) {
        digit = 2 * digit + (bits[i] == '1');
        if ((bits.size() - i) % 4 == 1) {
            text += "0123456789abcdef"[digit];
            digit = 0;
        }
    }
    return {number, text};
}

inline double parse_number(const std::string &text)
{
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    double number = 0;
    stream >> number;
    return number;
}

/** From a decimal integer of any length. */
inline reading from_integer(const std::string &decimal)
{
    const double number = parse_number(decimal);
    if (std::fabs(number) < first_inexact)
        return {number, ""};
    std::string digits = decimal.substr(number < 0), bits;
    while (!digits.empty()) {
        int rest = 0;
        for (char &digit : digits) {
            rest = 10 * rest + (digit - '0');
            digit = static_cast<char>('0' + rest / 2);
            rest %= 2;
        }
        bits += static_cast<char>('0' + rest);
        digits.erase(0, digits.find_first_not_of('0'));
    }
    std::reverse(bits.begin(), bits.end());
    return {number, (number < 0 ? "-" : "") + from_bits(bits).text};
}

/** From a fixed-point number in full, such as "-.375". */
inline reading from_fraction(const std::string &decimal)
{
    const std::size_t point = decimal.find('.');
    if (point == std::string::npos)
        return from_integer(decimal);
    const double number = parse_number(decimal);
    std::ostringstream again;
    again.imbue(std::locale::classic());
    again << std::fixed << std::setprecision(static_cast<int>(decimal.size() - point - 1)) << number;
    auto digits_of = [](const std::string &text) { return text.substr(text.find_first_not_of("-0")); };
    return {number, digits_of(again.str()) == digits_of(decimal) ? "" : decimal};
}

/* Of the overloads that fit a type, the one of the highest rank reads it. */
template <int Rank> struct rank : rank<Rank - 1> {
};
template <> struct rank<0> {
};

template <class T> reading read_as(const T &value, rank<0>)
{
    return {static_cast<double>(value), ""};
}

template <class T> auto read_as(const T &value, rank<1>) -> decltype(void(value.to_double()), reading())
{
    return {value.to_double(), ""};
}

/* SystemC's integers, and parts of them. */
template <class T>
auto read_as(const T &value, rank<2>)
    -> decltype(void(value.to_double()), void(value.to_string(sc_dt::SC_DEC, false)), reading())
{
    const double number = value.to_double();
    return std::fabs(number) < first_inexact ? reading{number, ""}
                                             : from_integer(value.to_string(sc_dt::SC_DEC, false));
}

/* Fixed point. */
template <class T> auto read_as(const T &value, rank<3>) -> decltype(void(value.is_neg()), reading())
{
    const double number = value.to_double();
    return std::isfinite(number) ? from_fraction(value.to_string(sc_dt::SC_DEC, false, sc_dt::SC_F))
                                 : reading{number, ""};
}

template <class T>
typename std::enable_if<std::is_integral<T>::value, reading>::type read_as(const T &value, rank<3>)
{
    const double number = static_cast<double>(value);
    return std::fabs(number) < first_inexact ? reading{number, ""} : from_integer(std::to_string(+value));
}

template <class T>
typename std::enable_if<std::is_enum<T>::value, reading>::type read_as(const T &value, rank<3>)
{
    return read_as(static_cast<typename std::underlying_type<T>::type>(value), rank<3>());
}

template <class T>
typename std::enable_if<std::is_base_of<sc_dt::sc_logic, T>::value, reading>::type read_as(const T &value,
                                                                                           rank<3>)
{
    return {value.is_01() ? value.to_bool() : -1.0, ""};
}

/* Vectors of bits, and parts of them. */
template <class T> auto read_as(const T &value, rank<4>) -> decltype(void(value.back_cast()), reading())
{
    return from_bits(value.to_string());
}

template <class T> reading reading_of(const T &value)
{
    return read_as(value, rank<4>());
}

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
