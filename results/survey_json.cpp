// A row of figures is one string of numbers, with three digits each. As an indented JSON array, a million of
// them would take three times the room, and a node of the parser's tree each.
#include "results/survey_json.h"

#include <charconv>
#include <span>

#include "results/survey_figures.h"

namespace wavebench {
namespace {

constexpr std::array figure_keys{"latency_us", "bandwidth_gb_per_s", "compute_gflop_per_s",
                                 "memory_gb_per_s"};
constexpr std::array figure_units{1e-6, 1e9, 1e9, 1e9};
constexpr std::array scope_names{"link", "rank", "node"};
constexpr std::array direction_names{"both", "out", "in"};
// In seconds, bytes or FLOP. Far beyond any machine, and within a float.
constexpr double least_figure = 1e-15;
constexpr double most_figure = 1e21;

const char* name_in(std::span<const char* const> names, auto choice) {
  return names[static_cast<std::size_t>(choice)];
}

template <class Choice>
Choice read_choice(const JsonFields& fields, const char* key, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, fields.text(key));
  if (found == names.end()) fields.reject(key, "is not one of " + join({names.begin(), names.end()}, ", "));
  return static_cast<Choice>(found - names.begin());
}

/// The figures of each row, in the order of the survey's array. A speed's rows are those of the nodes.
void for_each_row(const SurveyFigures& figures, std::size_t nodes, SurveyMetric metric,
                  const std::function<void(const std::vector<Figure>&)>& visit) {
  const std::vector<int>& ends = figures.ends();
  std::vector<Figure> row;
  for (std::size_t index = 0; index < (is_of_links(metric) ? ends.size() : nodes); ++index) {
    row.clear();
    if (is_of_links(metric)) {
      for (const int to : std::span(ends).first(metric == SurveyMetric::latency ? index : ends.size()))
        row.push_back({metric, ends[index], to});
    } else {
      for (const int rank : figures.ranks_of(static_cast<int>(index))) row.push_back({metric, rank, rank});
    }
    visit(row);
  }
}

std::vector<std::string> figure_rows(const SurveyFigures& figures, std::size_t nodes, SurveyMetric metric) {
  std::vector<std::string> rows;
  for_each_row(figures, nodes, metric, [&](const std::vector<Figure>& row) {
    std::string& text = rows.emplace_back();
    for (const Figure& figure : row) {
      std::array<char, 32> digits{};
      const double value = figures.value(figure) / figure_units[static_cast<std::size_t>(metric)];
      if (!text.empty()) text += ' ';
      text.append(digits.data(),
                  std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, 3).ptr);
    }
  });
  return rows;
}

const std::string& text_in(const JsonFields& fields, const char* key, const nlohmann::json& item) {
  if (!item.is_string()) fields.reject(key, "is not an array of strings");
  return item.get_ref<const std::string&>();
}

std::vector<std::string_view> words_of(std::string_view row) {
  return row.empty() ? std::vector<std::string_view>{} : split(row, ' ');
}

std::vector<float> read_figures(const JsonFields& fields, const SurveyFigures& figures, std::size_t nodes,
                                SurveyMetric metric) {
  const char* key = name_in(figure_keys, metric);
  const nlohmann::json& rows = fields.array(key);
  const std::size_t wanted = is_of_links(metric) ? figures.ends().size() : nodes;
  if (rows.size() != wanted) fields.reject(key, "does not have " + std::to_string(wanted) + " rows");
  // It grows with the rows that are read, so that a short file cannot ask for a vast matrix.
  std::vector<float> values;
  std::size_t index = 0;
  for_each_row(figures, nodes, metric, [&](const std::vector<Figure>& row) {
    const std::string where = " in row " + std::to_string(index);
    const std::vector<std::string_view> words = words_of(text_in(fields, key, rows[index++]));
    if (words.size() != row.size())
      fields.reject(key, "does not have " + std::to_string(row.size()) + " numbers" + where);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_diagonal = is_of_links(metric) && row[column].from == row[column].to;
      const double value =
          parse_number(words[column]).value_or(0) * figure_units[static_cast<std::size_t>(metric)];
      if (!is_diagonal && !(value >= least_figure && value <= most_figure))
        fields.reject(key, "has " + quote(words[column].substr(0, 20)) + where + ", which is no measurement");
      const std::size_t place = figures.place(row[column]);
      if (place >= values.size()) values.resize(place + 1);
      values[place] = is_diagonal ? 0 : static_cast<float>(value);
    }
  });
  return values;
}

std::vector<int> read_nodes(const JsonFields& fields, std::size_t hosts) {
  std::vector<int> nodes;
  double next = 0;
  const std::string text = fields.name("nodes");
  for (const std::string_view word : words_of(text)) {
    const double node = parse_number(word).value_or(-1);
    if (!(node >= 0 && node <= next) || node != std::floor(node))
      fields.reject("nodes", "does not number the nodes from 0, in the order of their first ranks");
    next = std::max(next, node + 1);
    nodes.push_back(static_cast<int>(node));
  }
  if (next != static_cast<double>(hosts)) fields.reject("hosts", "does not have one name for each node");
  return nodes;
}

std::int64_t read_count(const JsonFields& fields, const char* key, std::int64_t least, std::int64_t most) {
  fields.amount(key);
  const std::int64_t count = fields.count_or(key, 0);
  if (count < least || count > most) fields.reject(key, "is out of range");
  return count;
}

Outlier read_outlier(const JsonFields& fields, const Survey& survey) {
  const auto read_rank = [&](const char* key) {
    return static_cast<int>(read_count(fields, key, 0, std::ssize(survey.nodes) - 1));
  };
  Outlier outlier{.scope = read_choice<Outlier::Scope>(fields, "scope", scope_names),
                  .rank = read_rank("rank"),
                  .launches = read_count(fields, "launches", 1, survey.launches)};
  outlier.peer = outlier.scope == Outlier::Scope::link ? read_rank("peer") : outlier.rank;
  for (const JsonFields& item : fields.objects("symptoms")) {
    const auto read_figure = [&item](const char* key) {
      if (item.amount(key) < least_figure || item.amount(key) > most_figure)
        item.reject(key, "is out of range");
      return item.amount(key);
    };
    outlier.symptoms.push_back({read_choice<SurveyMetric>(item, "metric", survey_metric_names),
                                read_choice<Symptom::Direction>(item, "direction", direction_names),
                                item.is_true("within_node"), read_figure("value"), read_figure("usual")});
  }
  if (outlier.symptoms.empty()) fields.reject("symptoms", "is empty");
  return outlier;
}

nlohmann::ordered_json outlier_json(const Outlier& outlier) {
  nlohmann::ordered_json json{{"scope", name_in(scope_names, outlier.scope)}, {"rank", outlier.rank}};
  if (outlier.scope == Outlier::Scope::link) json["peer"] = outlier.peer;
  json["launches"] = outlier.launches;
  for (const Symptom& symptom : outlier.symptoms) {
    json["symptoms"].push_back({{"metric", name_in(survey_metric_names, symptom.metric)},
                                {"direction", name_in(direction_names, symptom.direction)},
                                {"within_node", symptom.within_node},
                                {"value", symptom.value},
                                {"usual", symptom.usual}});
  }
  return json;
}

}  // namespace

nlohmann::ordered_json survey_json(const Survey& survey) {
  std::string nodes;
  for (const int node : survey.nodes) nodes.append(nodes.empty() ? "" : " ").append(std::to_string(node));
  nlohmann::ordered_json json{{"name", survey.name},
                              {"by_node", survey.by_node},
                              {"launches", survey.launches},
                              {"outliers", nlohmann::ordered_json::array()},
                              {"unlisted", survey.unlisted},
                              {"hosts", survey.hosts},
                              {"nodes", nodes}};
  for (const Outlier& outlier : survey.outliers) json["outliers"].push_back(outlier_json(outlier));
  const SurveyFigures figures(survey);
  for (const SurveyMetric metric : survey_metrics)
    json[name_in(figure_keys, metric)] = figure_rows(figures, survey.hosts.size(), metric);
  return json;
}

Survey read_survey(const JsonFields& fields) {
  Survey survey{.name = fields.name("name"),
                .by_node = fields.is_true("by_node"),
                .launches = read_count(fields, "launches", 1, INT32_MAX),
                .unlisted = fields.count_or("unlisted", 0)};
  for (const nlohmann::json& host : fields.array("hosts"))
    survey.hosts.push_back(text_in(fields, "hosts", host));
  survey.nodes = read_nodes(fields, survey.hosts.size());
  const SurveyFigures figures(survey);
  for (const SurveyMetric metric : survey_metrics)
    figures_of(survey, metric) = read_figures(fields, figures, survey.hosts.size(), metric);
  for (const JsonFields& item : fields.objects("outliers"))
    survey.outliers.push_back(read_outlier(item, survey));
  return survey;
}

}  // namespace wavebench
